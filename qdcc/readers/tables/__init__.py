"""Data files with a text in each row, and programs with a task for each row."""
