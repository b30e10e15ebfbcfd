// The unlabeled bags that are likeliest to be positive.
// $run (predict): predictions, or the model that made them
// $limit = 20: how many
MATCH (:GraphBag {name: $run})-[:PREDICTED]->(prediction:Prediction)-[:OF]->(bag:Bag)
WHERE bag.label = 'unlabeled'
WITH prediction, bag ORDER BY prediction.rank LIMIT $limit
MATCH (prediction)-[:WITNESS]->(witness:Graph)
RETURN bag.id AS bag, prediction.probability AS probability, prediction.label AS label,
       witness.id AS witness
ORDER BY prediction.rank
