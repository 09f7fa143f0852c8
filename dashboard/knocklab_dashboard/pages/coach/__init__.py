"""The Coach page and its parts."""
