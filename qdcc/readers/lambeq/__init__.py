"""Diagrams and weights from lambeq, as source and weights files."""
