"""The rewrites of diagrams that every back end uses."""
