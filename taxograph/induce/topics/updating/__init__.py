"""A new batch of documents joins a tree, and what fits none of its topics gets new ones."""
