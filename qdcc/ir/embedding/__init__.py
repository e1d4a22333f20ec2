"""Word embeddings: the angles of each word, and the gates and matrices that they give."""
