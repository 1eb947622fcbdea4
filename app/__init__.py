"""The window, the command line, and the renderer that they share."""
