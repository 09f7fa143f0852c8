"""Tune: searching parameters, and finding a best reply."""
