"""The review pages: server-rendered views of the same operations that the API offers."""
