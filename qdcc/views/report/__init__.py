"""Accuracy against the size of the story or the cost of the run, as a table and a plot."""
