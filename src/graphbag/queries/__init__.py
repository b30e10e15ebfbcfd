"""Every line of Cypher: the schema, reads, writes and the named queries."""
