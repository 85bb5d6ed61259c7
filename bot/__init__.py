"""Followup: a GitHub App that reads issue comments and follows up on them."""
