"""Compare, with its section on where an edge comes from."""
