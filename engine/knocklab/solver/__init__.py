"""The knock as optimal stopping. docs/solve.md has the method."""
