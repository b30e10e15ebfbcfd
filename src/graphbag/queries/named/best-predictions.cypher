// The likeliest bags or graphs, drawn with their witnesses and reasons. Meant for Browser.
// $run (predict): predictions, or the model that made them
// $limit = 2: how many
MATCH (:GraphBag {name: $run})-[:PREDICTED]->(prediction:Prediction)
WHERE prediction.rank <= $limit
MATCH (prediction)-[:OF]->(item), (prediction)-[:WITNESS|OF]->(graph:Graph)
RETURN graph.id AS graph, prediction, item,
       [path = (prediction)-[because:BECAUSE]->() WHERE because.contribution > 0 | path][..2] AS reasons,
       [path = (graph)-[:HAS_VERTEX]->() | path][..1] AS anchor,
       [(graph)-[:HAS_VERTEX]->(vertex) | vertex] AS vertices
ORDER BY prediction.rank
