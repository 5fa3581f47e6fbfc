"""The one exception that is meant for users' eyes."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""
