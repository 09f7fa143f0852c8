"""What looks on at play: previews, tables of facts and decisions, decision times."""
