"""Plausible hidden cards for advice, in every rummy. docs/statistics.md has the method."""
