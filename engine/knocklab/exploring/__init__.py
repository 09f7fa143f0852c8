"""Pictures across experiments, or of one experiment's decisions. Each is a query's result."""
