"""Questions about a run, answered as plain data: why a state was entered, what moved a bone."""
