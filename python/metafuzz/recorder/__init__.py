"""Turns the calls of a live program into cases, for `metafuzz record` and `metafuzz.check`."""
