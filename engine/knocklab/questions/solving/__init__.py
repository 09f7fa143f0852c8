"""The best knock of a rummy game."""
