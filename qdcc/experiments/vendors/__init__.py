"""Jobs on the vendors' services."""
