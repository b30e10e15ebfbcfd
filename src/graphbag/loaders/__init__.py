"""Files to a Dataset and back, one file a format."""
