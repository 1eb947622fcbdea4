"""A saved run: what it is made of, its file, what it expects, and whether that holds."""
