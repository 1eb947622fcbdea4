"""Small pictures of subjects, kept on disk."""
