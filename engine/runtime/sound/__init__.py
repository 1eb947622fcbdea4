"""What a run sounds like. Nothing here knows a device."""
