"""One round step by step: for a replay, a person's game, and advice."""
