"""The package's errors. Each message names the cause and the way out: what to do about it."""

import json
from collections.abc import Callable

# Writes an argument's name and value, as a Python keyword or as a command-line flag.
Spelling = Callable[[str, object], str]


def _in_python(name: str, value: object) -> str:
    spelled = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
    return f"{name}={spelled}"


class Advice:
    """Arguments that would get past an error, and the case in which they are right.

    >>> print(InputError("It is square.", Advice("if it is a matrix", layout="matrix")))
    It is square. Pass layout="matrix" if it is a matrix.

    If the arguments are for another function than the one that failed, `function` names it. The
    command line has no flags for such arguments, so they are always written as Python.

    >>> print(TooLargeError("It does not fit.", Advice("", "sw.eigenbasis", size=20)))
    It does not fit. Pass size=20 to sw.eigenbasis.
    """

    def __init__(self, case: str = "", function: str = "", /, **arguments: object) -> None:
        self.case = case
        self.function = function
        self.arguments = arguments

    def text(self, spell: Spelling) -> str:
        """The arguments, each written by `spell`, and then the case."""
        spell = _in_python if self.function else spell
        spelled = ", ".join(spell(name, value) for name, value in self.arguments.items())
        receiver = f" to {self.function}" if self.function else ""
        return f"{spelled}{receiver} {self.case}".rstrip()

    def __str__(self) -> str:
        return self.text(_in_python)


class SlepwidgetError(Exception):
    """The base of every error that the package raises on purpose.

    `advice` holds the arguments that the message suggests, so that the command line can spell
    them as flags.
    """

    def __init__(self, cause: str, *advice: Advice) -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = advice

    def message(self, spell: Spelling) -> str:
        """The cause and the advice, with each argument written by `spell`."""
        if not self.advice:
            return self.cause
        *others, last = texts = [advice.text(spell) for advice in self.advice]
        gap = "; " if any("," in text for text in texts) else ", "
        return f"{self.cause} Pass {gap.join([*others, 'or ' + last]) if others else last}."

    def __str__(self) -> str:
        return self.message(_in_python)


def way_out_of(error: OSError, otherwise: str) -> str:
    """What to do about a file that cannot be opened. Windows denies access to one that is open."""
    if isinstance(error, PermissionError):
        return f"If it is open in a program such as Excel, close it. If not, {otherwise.lower()}"
    return otherwise


class InputError(SlepwidgetError, ValueError):
    """An argument or a table cannot be used as it is."""


class ReadError(InputError):
    """A file cannot be read, or can be read in more than one way."""


class WriteError(SlepwidgetError, OSError):
    """A file cannot be written. An existing file of that name is unchanged."""


class DataUnavailableError(SlepwidgetError, OSError):
    """A data set is not on disk, and cannot be downloaded."""


class ConvergenceError(SlepwidgetError, RuntimeError):
    """An iterative method did not reach its accuracy, so it returned nothing."""


class TooLargeError(SlepwidgetError, MemoryError):
    """The work would not fit in memory, and was refused before it began."""
