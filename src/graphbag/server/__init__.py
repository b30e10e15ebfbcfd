"""The private Neo4j: install, start, stop."""
