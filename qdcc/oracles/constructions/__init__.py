"""Whole circuits for V and W: the paper's, and those in which the index supplies a schedule's settings."""
