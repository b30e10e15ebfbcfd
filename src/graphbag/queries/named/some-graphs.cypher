// The first graphs of a data set, drawn. Meant for Browser.
// $dataset (dataset): a data set
// $limit = 3: how many
MATCH (:GraphBag {name: $dataset})-[:HAS_GRAPH]->(graph:Graph)
WHERE graph.index < $limit
WITH graph ORDER BY graph.index
RETURN graph.id AS graph, [path = (graph)-[:HAS_VERTEX]->() | path][..1] AS anchor,
       [(graph)-[:HAS_VERTEX]->(vertex) | vertex] AS vertices
