"""Files to blocks of text, each with its place."""
