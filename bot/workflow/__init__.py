"""`followup run`: one pass in a workflow's job, with no server and no database."""
