"""The workbench: the explorer's page on a live store, served to this computer's browser."""
