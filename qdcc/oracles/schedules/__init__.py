"""Schedules: one list of stages that every text runs through, each text with its own settings."""
