"""The grammar of English, which turns the sentences of a story into statements."""
