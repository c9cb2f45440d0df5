"""The one error that is the user's to mend."""


class UserError(Exception):
    """A mistake in a command, a setting, a file or a move.

    The message names the cause and the cure, and is shown as it is, with no traceback.
    """
