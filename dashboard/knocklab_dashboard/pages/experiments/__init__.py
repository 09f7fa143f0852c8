"""Experiments: the list of stored answers, and what can be done with them."""
