"""The only way to the user's files: folders, archives, what lies near a model, and what has changed."""
