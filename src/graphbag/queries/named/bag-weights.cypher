// One bag's confidence of being negative, over puMGL's iterations.
// $run (train): a puMGL model
// $bag: the bag's id
MATCH (run:GraphBag {name: $run})-[:ON]->(:Dataset)-[:HAS_BAG]->(bag:Bag)
WHERE bag.id = $bag
WITH run, bag LIMIT 1
MATCH (bag)<-[:OF]-(weight:Weight)<-[:ASSIGNED]-(iteration:Iteration)
WHERE iteration.key STARTS WITH run.key
RETURN iteration.number AS iteration, weight.value AS weight,
       weight.reliable_negative AS reliable_negative
ORDER BY iteration
