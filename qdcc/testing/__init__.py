"""Property tests for compiler passes."""
