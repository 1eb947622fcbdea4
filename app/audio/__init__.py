"""Sound on its way to a device. It is imported when the first sound is due."""
