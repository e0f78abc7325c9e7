"""The one error that means "could not run", as opposed to "the mathematics is wrong"."""


class CannotRun(Exception):
    """Bad usage, an unreadable file or a passed limit. The message is one line, written for the user."""
