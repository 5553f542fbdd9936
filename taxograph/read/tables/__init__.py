"""Rows and columns, whatever file or data frame holds them."""
