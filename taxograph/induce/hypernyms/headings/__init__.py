"""Invented headings for the terms that have no parent in their list."""
