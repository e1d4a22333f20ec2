"""From a diagram to a circuit that a device runs."""
