"""Hierarchical circuits, which are counted without being expanded and written as a stream."""
