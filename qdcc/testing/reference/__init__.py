"""A plain second implementation of the language, and a circuit simulator, to check the compiler against.

Nothing here may import the rest of qdcc: a shared mistake would go unseen.
"""
