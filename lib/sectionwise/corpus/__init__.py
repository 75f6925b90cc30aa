"""Records, their readers, and the handling of plain text."""
