"""Games from outside the engine: from a folder of files to a `Game`."""
