// The graphs that puMGL's final classifier was trained on, with the bags that hold them.
// $run (train): a puMGL model
// $limit = 1000: how many
MATCH (:GraphBag {name: $run})-[:HAS_ITERATION]->(iteration:Iteration)
WITH iteration ORDER BY iteration.number DESC LIMIT 1
MATCH (iteration)-[:POOLED]->(graph:Graph)
WITH graph ORDER BY graph.index LIMIT $limit
RETURN graph.id AS graph, [(bag:Bag)-[:CONTAINS]->(graph) | bag.id] AS bags,
       EXISTS { (:Bag {label: 'positive'})-[:CONTAINS]->(graph) } AS in_positive_bag
