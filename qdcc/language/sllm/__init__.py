"""SLLM, the Lambek calculus with soft subexponentials: its formulas, proofs, and their meaning."""
