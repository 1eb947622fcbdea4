"""Values that the user tries in place of the files' own. They lie over the parsed files, in memory."""
