"""A file or a folder for each kind of answer. kinds.py lists them."""
