"""What people set and type: widgets, pickers, axes, the formula editor, notes and uploads."""
