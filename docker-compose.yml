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
      # src/graphbag/server/graphbag.grass, as a command that Browser runs on connecting.
      NEO4J_browser_post__connect__cmd: 'style {"node":{"diameter":"50px","color":"#A5ABB6","border-color":"#9AA1AC","border-width":"2px","text-color-internal":"#1B1F24","font-size":"10px"},"relationship":{"color":"#A5ABB6","shaft-width":"1px","font-size":"8px","padding":"3px","text-color-external":"#1B1F24","text-color-internal":"#FFFFFF","caption":"<type>"},"node.GraphBag":{"color":"#D5D9E0","caption":"{name}"},"node.Vertex":{"diameter":"32px","font-size":"14px","color":"#E8EAEE","caption":"{label}"},"node.PatternVertex":{"diameter":"32px","font-size":"14px","color":"#F79767","caption":"{label}"},"node.Graph":{"color":"#57C7E3","caption":"{id}"},"node.Bag":{"color":"#8DCC93","caption":"{id}"},"node.Subgraph":{"color":"#F79767","caption":"{rank}"},"node.Prediction":{"diameter":"65px","color":"#FFC454","caption":"{probability}"},"node.Prototype":{"color":"#C990C0","caption":"{rank}"},"node.Iteration":{"caption":"{number}"},"node.Weight":{"caption":"{value}"},"relationship.EDGE":{"color":"#4B5563","shaft-width":"2px","caption":"{label}"}}'
      NEO4J_dbms_security_http__static__content__security__policy__header: "default-src 'self'; connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; worker-src 'self' blob:; form-action 'self'; frame-ancestors 'none'"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 30

volumes:
  data:
