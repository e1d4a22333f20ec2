"""What every package may use: messages, files, limits, numba and workers."""
