"""Names for groups of documents or terms: candidates, their scores, and the choice among them."""
