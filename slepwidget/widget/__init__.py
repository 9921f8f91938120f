"""The notebook widgets: the explorer and the classroom lab."""
