"""GitHub's side of things: payloads, App authentication and REST calls."""
