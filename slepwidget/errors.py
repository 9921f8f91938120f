"""The package's errors. Each message names the cause and the way out."""


class SlepwidgetError(Exception):
    """The base of every error that the package raises on purpose."""


class InputError(SlepwidgetError, ValueError):
    """An argument or a table cannot be used as it is."""


class ReadError(InputError):
    """A file cannot be read, or can be read in more than one way."""


class WriteError(SlepwidgetError, OSError):
    """A file cannot be written. Any file that had its name is as it was."""


class DataUnavailableError(SlepwidgetError, OSError):
    """A data set is neither on disk nor within reach."""


class ConvergenceError(SlepwidgetError, RuntimeError):
    """An iterative method did not reach its accuracy, so it returned nothing."""


class TooLargeError(SlepwidgetError, MemoryError):
    """The work would not fit in memory, and was refused before it began."""
