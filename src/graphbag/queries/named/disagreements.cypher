// The bags, or graphs, that two models label differently; the widest gap first.
// $run (predict): predictions, or the model that made them
// $other (predict): another model's predictions on the same data set
// $limit = 20: how many
MATCH (run:GraphBag {name: $run}), (other:GraphBag {name: $other})
WITH run, other.key AS other LIMIT 1
MATCH (run)-[:PREDICTED]->(first:Prediction)-[:OF]->(item)<-[:OF]-(second:Prediction)
WHERE second.key STARTS WITH other AND first.label <> second.label
RETURN item.id AS id, first.label AS label, first.probability AS probability,
       second.label AS other_label, second.probability AS other_probability
ORDER BY abs(probability - other_probability) DESC, id LIMIT $limit
