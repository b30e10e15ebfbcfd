// Which of a run's best subgraphs occur in the same graphs, going by the :OCCURS_IN links.
// $run (mine, train): a mining run or a model
// $top = 10: how many of the best to compare
// $limit = 20: how many pairs
MATCH (:GraphBag {name: $run})-[:FOUND]->(subgraph:Subgraph)
WHERE subgraph.rank <= $top
MATCH (subgraph)-[:OCCURS_IN]->(graph:Graph)
WITH graph, collect(subgraph) AS subgraphs
WITH subgraphs, count(*) AS graphs
UNWIND subgraphs AS first
UNWIND subgraphs AS second
WITH first, second, sum(graphs) AS together WHERE first.rank < second.rank
RETURN first.rank AS rank, second.rank AS other_rank, together,
       coalesce(first.smarts, first.code) AS subgraph, coalesce(second.smarts, second.code) AS other
ORDER BY together DESC, rank, other_rank LIMIT $limit
