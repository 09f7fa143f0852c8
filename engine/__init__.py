"""Knocklab's private engine. Programs import `knocklab` instead."""
