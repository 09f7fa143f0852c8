"""Environments for PettingZoo and Gymnasium. Only `many_tables` works without the extra `env`."""
