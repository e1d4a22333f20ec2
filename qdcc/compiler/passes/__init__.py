"""Rewrites of diagrams and circuits. Each module is one pass, and says what it preserves."""
