"""Running the expectations of scenarios, for `bonescope test` and for the window."""
