"""Payoff matrices."""
