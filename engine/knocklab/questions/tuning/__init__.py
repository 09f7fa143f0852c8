"""The search for a strategy's best parameters."""
