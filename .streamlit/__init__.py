"""Lets importlib.resources find config.toml as `knocklab_settings`, in a wheel too."""
