"""Shipped, read-only data, found through importlib.resources as `knocklab_data`."""
