"""Scores from shots, on simulators and on devices."""
