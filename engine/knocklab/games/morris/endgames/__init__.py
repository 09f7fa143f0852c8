"""Perfect play with few men: tables, their index, and how they are built."""
