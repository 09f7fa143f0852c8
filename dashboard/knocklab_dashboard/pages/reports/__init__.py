"""Reports: reading one, and writing between its blocks."""
