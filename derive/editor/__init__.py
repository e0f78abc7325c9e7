"""`derive check` inside an editor. Only `server` and `messages` know the Language Server Protocol."""
