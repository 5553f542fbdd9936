"""Documents, with their identifiers and categories."""
