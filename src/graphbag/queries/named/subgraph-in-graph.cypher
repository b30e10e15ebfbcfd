// A subgraph drawn inside a graph that contains it: a row for each of that graph's edges.
// $run (mine, train): a mining run or a model
// $rank = 1: which of its subgraphs
MATCH (:GraphBag {name: $run})-[:FOUND]->(subgraph:Subgraph {rank: $rank})
MATCH (subgraph)-[occurs:OCCURS_IN]->(graph:Graph)
WITH subgraph, occurs, graph ORDER BY graph.index LIMIT 1
OPTIONAL MATCH (graph)-[:HAS_VERTEX]->(source:Vertex)
OPTIONAL MATCH (source)-[edge:EDGE]->(target:Vertex)
WITH * WHERE edge IS NOT NULL OR NOT EXISTS { (source)-[:EDGE]-() }
RETURN graph.id AS graph, source, edge, target, subgraph,
       EXISTS {
           (subgraph)-[:HAS_VERTEX]->(a)-[same:EDGE]-(b)
           WHERE occurs.vertices[a.index] = source.id AND occurs.vertices[b.index] = target.id
             AND same.label = edge.label
       } AS in_subgraph
ORDER BY in_subgraph DESC
