"""The one error that is shown to users as it is."""


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy, in plain text."""
