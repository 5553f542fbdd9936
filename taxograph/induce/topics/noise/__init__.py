"""Text that many documents share: boilerplate, templates and near-duplicates."""
