"""Draws a Frame with OpenGL 3.3 into whichever framebuffer is bound. Knows no widget."""
