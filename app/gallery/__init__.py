"""Many subjects at once, drawn on every core: as a folder with a web page, or as one contact sheet."""
