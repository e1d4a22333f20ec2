"""Placing circuits on a lattice of qubits, and moving data to where gates can reach it."""
