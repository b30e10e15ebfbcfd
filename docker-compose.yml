# A Neo4j for graphbag, in place of its private server:
#   export NEO4J_PASSWORD=... NEO4J_URI=bolt://127.0.0.1:7687
#   docker compose up --detach --wait
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 30

volumes:
  data:
