"""Playing: in bulk, in the background and step by step. Nothing here knows the store."""
