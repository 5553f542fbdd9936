"""A language model as a parent scorer and as a namer. Nothing here runs unless the caller names a model."""
