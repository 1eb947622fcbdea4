"""Text that the game refuses at load."""

from ..language import tr


class MolangError(ValueError):
    """`reason` says what is wrong, and `column` where in the text, counted from 1."""

    def __init__(self, reason: str, column: int = 1) -> None:
        super().__init__(reason, column)
        self.reason = reason
        self.column = column

    def __str__(self) -> str:
        return tr("{reason} (column {column})", reason=self.reason, column=self.column)
