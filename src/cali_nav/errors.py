"""The error that users see."""


class InputError(Exception):
    """Input that cannot be used. The message names the thing, the cause and the next step."""
