"""Other triage bots, a module each. `translate` adds a workflow step's rules to a `Translation`."""
