"""Source from files of labelled texts and stories."""
