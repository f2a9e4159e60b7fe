"""The HTTP API, mounted on one HTTP trigger."""
