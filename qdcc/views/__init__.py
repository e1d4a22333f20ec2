"""Pictures, plots and explanations."""
