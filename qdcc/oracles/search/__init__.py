"""The quantum search for the closest text."""
