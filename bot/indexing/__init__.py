"""Keep a repository's search index up with GitHub, and search it. For the App and the workflow."""
