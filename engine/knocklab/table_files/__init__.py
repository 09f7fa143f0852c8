"""The one reader of tables, for results and for matrices: CSV, workbooks and JSON Lines."""
