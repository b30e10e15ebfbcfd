"""Pure computation, which knows neither Neo4j nor files."""
