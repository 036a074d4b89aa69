# Laid over the preset while a reader answers. It calls no tools and cites nothing, and its time grows with what it reads.
systems: [closed_book, oracle, bm25, dense, hybrid, tree_scout, forest_scout, combined_scout]
citations: false
reading: {tokens: 1000}
search: {rerank_pool: 16}
trails: {seeds: 1}
