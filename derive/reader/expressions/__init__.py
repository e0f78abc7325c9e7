"""One typed formula as an expression or a statement of the language, where `check` reads whole notes."""

from derive.reader.expressions.functions import Function, read_function
from derive.reader.expressions.lines import CannotRead, IllFormed
from derive.reader.expressions.vocabulary import Vocabulary

__all__ = ["CannotRead", "Function", "IllFormed", "Vocabulary", "read_function"]
