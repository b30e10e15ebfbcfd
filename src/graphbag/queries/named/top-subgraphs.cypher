// The subgraphs that a run found, best first.
// $run (mine, train): a mining run or a model
// $limit = 20: how many
MATCH (:GraphBag {name: $run})-[:FOUND]->(subgraph:Subgraph)
RETURN subgraph.rank AS rank, coalesce(subgraph.smarts, subgraph.code) AS subgraph,
       subgraph.score AS score, subgraph.support AS support,
       subgraph.positive_support AS positive_support,
       subgraph.unlabeled_support AS unlabeled_support, subgraph.stability AS stability
ORDER BY rank LIMIT $limit
