// The bags that puMGL took to be negative in its last iteration, surest first.
// $run (train): a puMGL model
// $limit = 20: how many
MATCH (:GraphBag {name: $run})-[:HAS_ITERATION]->(iteration:Iteration)
WITH iteration ORDER BY iteration.number DESC LIMIT 1
MATCH (iteration)-[:ASSIGNED]->(weight:Weight {reliable_negative: true})-[:OF]->(bag:Bag)
RETURN bag.id AS bag, weight.value AS weight
ORDER BY weight DESC, bag LIMIT $limit
