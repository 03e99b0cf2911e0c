"""The Table view: one page for each of its sections."""
