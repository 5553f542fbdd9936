"""Stored document vectors, which say how well a document fits and send it to taught and proposed topics."""
