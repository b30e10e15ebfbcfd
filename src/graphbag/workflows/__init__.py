"""One file a verb: pull, compute, write back."""
