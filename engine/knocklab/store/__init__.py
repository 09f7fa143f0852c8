"""The DuckDB store. docs/store.md describes its views and its format."""
