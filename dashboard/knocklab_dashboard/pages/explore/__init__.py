"""Explore: charts of what is stored, with no SQL. Its second tab is the page `sql`."""
