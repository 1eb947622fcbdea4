"""The main window: it assembles the panels, the menus and the dialogs."""
