// The graphs whose predicted class is not their known one; the surest mistakes first.
// $run (predict): a classifier's predictions, or the classifier
// $limit = 20: how many
MATCH (:GraphBag {name: $run})-[:PREDICTED]->(prediction:Prediction)-[:OF]->(graph:Graph)
WHERE prediction.label <> graph.class
RETURN graph.id AS graph, graph.class AS class, prediction.label AS predicted,
       prediction.probability AS probability, graph.split AS split
ORDER BY prediction.rank LIMIT $limit
