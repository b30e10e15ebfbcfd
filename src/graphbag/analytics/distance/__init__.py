"""Graph edit distance: its costs, the assignment problem, and three ways to a mapping."""
