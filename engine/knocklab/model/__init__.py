"""Games, strategies, parameters and experiments as plain frozen values."""
