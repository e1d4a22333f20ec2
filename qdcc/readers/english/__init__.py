"""Narrative English to text circuits."""
