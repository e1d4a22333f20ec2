"""Matrices to gates."""
