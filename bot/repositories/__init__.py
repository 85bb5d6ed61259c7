"""What the service and a workflow both do with a repository: fetch its rules, and sweep it."""
