"""Shots from a simulator, with or without a device's noise."""
