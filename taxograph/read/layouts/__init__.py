"""The ways in which a table or a text file can hold a hierarchy."""
