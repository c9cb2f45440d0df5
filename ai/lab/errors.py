"""The one error that is the user's to mend."""


class UserError(Exception):
    """A mistake in a command, a setting, a file or a move.

    The message names the cause and the cure, and is shown as it is, with no traceback.
    """


MISREAD = (ValueError, TypeError, LookupError, AttributeError, OverflowError)
"""What code raises when JSON from a file does not have the shape that it should."""
