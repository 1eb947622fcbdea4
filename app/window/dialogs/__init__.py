"""The dialogs. Those that are slow to import are imported when they are first asked for."""
