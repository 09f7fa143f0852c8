"""Tune: searching parameters, and solving the knock."""
