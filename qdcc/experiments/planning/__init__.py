"""How many shots to take."""
