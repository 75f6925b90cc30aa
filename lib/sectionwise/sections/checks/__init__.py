"""Holding a plain-language summary against its abstract. Each check turns a `Comparison` into findings."""
