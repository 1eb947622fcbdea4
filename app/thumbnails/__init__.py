"""Small pictures of subjects, drawn by another process and kept on disk."""
