"""A game for Knocklab. Each file is a part, and only rules.py is needed."""
