"""Frozen definitions. Every file format becomes these, and nothing that plays them knows the format."""
