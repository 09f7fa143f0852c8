"""When to knock: the solved knock, as a card for the table."""
