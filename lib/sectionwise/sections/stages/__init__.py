"""The work behind notebooks 01–06. Each function takes a `Run`, and keeps what it makes in the workspace."""
