"""The .qdc language: its syntax, its checker and the logic of its types."""
