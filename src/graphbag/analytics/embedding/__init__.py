"""Prototype selection, the embedding, and the classifiers of whole graphs."""
