"""Pure functions: a DataFrame in, a Plotly figure out."""
