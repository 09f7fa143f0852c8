"""Where play meets the store: what the command line, the dashboard and `knocklab` share."""
