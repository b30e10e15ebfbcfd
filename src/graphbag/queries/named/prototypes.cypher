// Each prototype, with the graphs that are nearer to it than to any other.
// $run (embed): an embedding
// $nearest = 5: how many graphs to name for each
MATCH (run:GraphBag {name: $run})-[:EMBEDDED]->(embedding:Embedding)-[:OF]->(graph:Graph)
WITH run, embedding, graph ORDER BY embedding.distance, graph.index
WITH run, embedding.nearest AS rank, collect(graph.id) AS graphs
OPTIONAL MATCH (run)-[:USED]->(:Model)<-[:TRAINED]-(earlier)
WITH coalesce(earlier, run) AS owner, rank, graphs
MATCH (owner)-[:SELECTED]->(:Prototype {rank: rank})-[:IS]->(prototype:Graph)
RETURN rank, prototype.id AS prototype, prototype.class AS class, size(graphs) AS graphs,
       graphs[..$nearest] AS nearest
ORDER BY rank
