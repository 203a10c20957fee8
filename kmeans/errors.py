"""The one error that is shown to users as their mistake. Any other is a fault of ours."""


class InputError(ValueError):
    """The message names the cause, in plain text that may quote the user's own."""
