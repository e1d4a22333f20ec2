"""Syntax trees to a checked program: names, widths, settings, purity and circuits."""
