"""Learners for positive and unlabeled bags of graphs."""
