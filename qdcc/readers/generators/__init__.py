"""Generators of labelled stories."""
