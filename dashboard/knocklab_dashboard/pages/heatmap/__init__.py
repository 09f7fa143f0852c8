"""The Heatmap, which is the front page."""
