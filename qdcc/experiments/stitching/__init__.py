"""Putting many circuits into few programs, so that a round of shots costs as little as it can."""
