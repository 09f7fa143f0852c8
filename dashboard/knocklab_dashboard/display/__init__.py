"""What people read: text, tables, charts and terms."""
