"""Exact values with all four hands open. `solving.py` is the way in."""
