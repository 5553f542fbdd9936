"""The page that shows a taxonomy, both in an exported file and in the workbench."""
