"""The errors that a user is meant to read. Any other exception is a bug."""


class BakehouseError(Exception):
    """One or two lines that name the file, the cause and the mend."""

    exit_code = 1


class InputError(BakehouseError):
    """A source, a setting or a command that cannot be used."""

    exit_code = 2


class BakeError(BakehouseError):
    """The input was usable, but the work could not be finished."""
