"""Finding packs among files, and stacking them."""
