"""One typed formula as an expression or a statement of the language, where `check` reads whole notes."""

from derive.reader.expressions.functions import Function, blaming, quoted, read_function
from derive.reader.expressions.lines import CannotRead, IllFormed, within_limits
from derive.reader.expressions.vocabulary import Vocabulary

__all__ = ["CannotRead", "Function", "IllFormed", "Vocabulary", "blaming", "quoted", "read_function", "within_limits"]
