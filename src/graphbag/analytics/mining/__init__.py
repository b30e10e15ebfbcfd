"""Frequent and discriminative subgraphs: finding them, and finding them again."""
