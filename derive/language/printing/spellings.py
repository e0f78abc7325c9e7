"""How each constant, function and relation is written in LaTeX."""

from derive.language.printing.piece import Height
from derive.language.statements import Quality

COMPARISONS = {"=": "=", "!=": r"\neq", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
CONSTANTS = {"pi": r"\pi", "e": "e", "infinity": r"\infty"}
REDUCTIONS = {"sum": r"\sum", "product": r"\prod", "max": r"\max", "min": r"\min"}
SIDES = {"above": "+", "below": "-"}
MEMBERSHIPS = {Quality.BINARY: r"\in \{0, 1\}", Quality.SIGN: r"\in \{-1, +1\}"}
# What stands before and after a number that has the quality.
BOUNDS = {Quality.POSITIVE: ("", "> 0"), Quality.NONNEGATIVE: ("", r"\ge 0"), Quality.PROBABILITY: ("0 < ", "< 1")}
BRACKET_SIZES = {Height.TWICE_NESTED: r"\big", Height.FRACTION: r"\bigg", Height.OPERATOR: r"\Bigg"}

# A function with no row here is \operatorname{name}.
FUNCTION_NAMES = {
    "exp": r"\exp",
    "log": r"\log",
    "sigmoid": r"\sigma",
    "sin": r"\sin",
    "cos": r"\cos",
    "tan": r"\tan",
    "arcsin": r"\arcsin",
    "arccos": r"\arccos",
    "arctan": r"\arctan",
    "sinh": r"\sinh",
    "cosh": r"\cosh",
    "tanh": r"\tanh",
    "gamma": r"\Gamma",
    "digamma": r"\psi",
    "max": r"\max",
    "min": r"\min",
}
BARE_FUNCTIONS = frozenset({"log", "sin", "cos", "tan"})

# What is written when a symbol of the same formula has the usual name.
UNAMBIGUOUS = {
    r"\sigma": r"\operatorname{sigmoid}",
    r"\Gamma": r"\operatorname{gamma}",
    r"\psi": r"\operatorname{digamma}",
    r"\pi": r"\mathrm{\pi}",
    "e": r"\mathrm{e}",
    "I": r"\mathrm{I}",
}
