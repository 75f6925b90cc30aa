"""Errors whose message is one line that tells the user what to do."""


class SectionwiseError(Exception):
    """Nothing usable came of the input, or a step failed (exit status 1)."""


class UsageError(SectionwiseError):
    """An option or parameter is wrong (exit status 2)."""
