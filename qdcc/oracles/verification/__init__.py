"""Simulating V and W, and comparing their states with those of the texts."""
