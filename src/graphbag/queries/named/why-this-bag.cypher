// The subgraphs behind one bag's score. `graphbag explain` says more, and for any bag.
// $run (predict): predictions, or the model that made them
// $bag: the bag's id
MATCH (:GraphBag {name: $run})-[:PREDICTED]->(prediction:Prediction)-[:OF]->(bag:Bag)
WHERE bag.id = $bag
MATCH (prediction)-[:WITNESS]->(witness:Graph)
OPTIONAL MATCH (prediction)-[because:BECAUSE]->(subgraph:Subgraph)
RETURN prediction.probability AS probability, witness.id AS witness,
       because.contribution AS contribution, coalesce(subgraph.smarts, subgraph.code) AS subgraph,
       [(witness)<-[occurs:OCCURS_IN]-(subgraph) | occurs.vertices][0] AS vertices
ORDER BY contribution DESC
