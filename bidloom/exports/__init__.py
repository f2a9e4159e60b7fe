"""A proposal as the files that a bid team sends and keeps."""
