"""Strategies that users bring: declaring and loading them, their versions, and asking them."""
