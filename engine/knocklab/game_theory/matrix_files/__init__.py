"""Payoff matrices as people type them, and as spreadsheets, programs and Gambit save them."""
