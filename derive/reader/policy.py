"""The one decision on a link that fails: an error, a warning or a quiet note, by the weights of one table."""

from __future__ import annotations

from collections.abc import Collection
from enum import Enum, auto

ERROR_AT = 5  # the slips must outweigh the innocent explanations by this much
WARNING_AT = 3  # likewise, leaving out the doubts


class Sign(Enum):
    """What speaks for a slip, with a positive weight, or for innocence.

    A doubt says that the author may know more than the note states. It keeps a link from being an error, but is no
    reason to keep quiet.
    """

    SAME_UNKNOWNS = 2, "Both sides have the same unknowns."
    NESTED_UNKNOWNS = 1, "One side has no unknown that the other lacks."
    ONLY_NUMBERS = 3, "Both sides are numbers."
    WORKED_OUT = 2, "The right side is meant to work out the left."
    IN_CHAIN = 1, "It is a later row of a chain."
    ASSERTED = 1, "The note offers it as a result."
    DECLARED = 3, "Each symbol has just been declared, with nothing more said of it."
    FRESH = 2, "Its symbols are new, so nothing further up can explain it."
    UNDEFINED = 3, "A side has no value anywhere in the declared domain."
    UNBALANCED = 3, "It breaks the rules of probability, whatever is independent of what."
    HOLDS_ELSEWHERE = 3, "It needs a fact that the note gives only in passing, or for another passage."
    MENDED = 3, "A small, natural edit mends it."
    LOOSELY_MENDED = 1, "An edit mends it, but might by chance."
    MUCH_AGREES = 2, "So much else agrees that the edit is no coincidence."
    BYPASSED = 4, "The rows before and after agree with each other, and this one with neither."
    NEIGHBOUR_HOLDS = 1, "A neighbouring row holds, with the symbols read the same way."
    STRAY_SYMBOL = 3, "A symbol in it occurs nowhere else."
    REVERSED = 4, "The inequality always holds the other way round."
    NOT_STRICT = 4, "The inequality holds, but its sides can be equal."
    DRIFTED = 3, "A part is carried over from the row before, with another sign, factor or power."
    ODD_ONE_OUT = 4, "A part stands in several rows nearby, and only here with this sign, factor or power."
    FLIPPED = 2, "A term is rewritten in a way that is not confirmed, and changes its sign."
    TURNED = 4, "The other inequalities of its chain point the other way."
    CLASH = 1, "The shapes clash."
    STATED_SHAPES = 4, "The shapes that clash were all just declared."

    CONDITION = -3, "By its form it may be a condition, or give a quantity its value."
    REDEFINED = -3, "It may give the name a new meaning."
    SOLVED_NEXT = -6, "The next lines solve it."
    QUOTED = -9, "Its corrected form stands close by, so it may be a quoted mistake."
    DISOWNED = -20, "The words round it disown it."
    ROUGH = -20, "It does not say how close the sides are."
    TERMS_DROPPED = -1, "It only leaves out terms, which may be known to vanish."
    BOUND = -2, "An inequality may rest on a bound that is not in symbols."
    RESTS_ON_SLIP = -9, "It is compared with a line that is wrong already."
    ROUTINE = -1, "Deep in a note, a step that is read so loosely often fails, and no edit mends this one."
    AFTER_SLIP = -2, "The row before it is wrong already."

    FAR_DEFINITION = -2, "It rests on a definition or an equation from further up.", True
    INHERITED = -3, "It follows from an earlier line, which is in doubt.", True
    RESTATED = -3, "It gives a second formula for a name that has just been defined.", True
    UNSAID_BOUND = -2, "The rows before it hold, but it may rest on a bound that is not in symbols.", True
    NOT_MODELLED = -1, "A part of it is modelled only roughly.", True
    CONSTANT_SIDE = -3, "One side is a constant, as in a constraint.", True
    TO_BE_SOLVED = -2, "It has one unknown, so it may be an equation to solve.", True
    UNDECLARED = -2, "The note does not say what its symbols can be.", True
    IN_PASSING = -1, "It stands inside a sentence that is not read.", True
    CUT_SHORT = -9, "A side may go on in the next row.", True
    HEDGED = -3, "The words round it restrict it, or call it approximate.", True
    DESCRIBED = -4, "The prose says something of a symbol that is not read.", True
    CONTESTED = -9, "It was read by a custom that the prose may overrule.", True
    UNUSUAL_READING = -4, "Its sides only come close under another reading than the usual one.", True
    OTHER_READING = -9, "It holds under an unusual reading.", True
    FAR_FETCHED_READING = -2, "It holds under an unusual reading, which its neighbours do not need.", True
    PREMISE = -3, "A premise that is often left unsaid makes it hold.", True
    WEIGHTS = -7, "It holds if its weights are not negative, and its probabilities at most 1.", True
    OUT_OF_RANGE = -20, "It uses a function outside the range that its formula was given for.", True
    UNSAID_VALUES = -9, "It may rely on a label taking one of the values that a sum runs over.", True
    GUESSED_VARIABLE = -9, "It does not say by what ∇ differentiates.", True
    GUESSED_MATRIX = -9, "The order matters only if a plain letter with no stated shape is a matrix.", True
    ASYMPTOTIC = -20, "It is a bound that may be meant only for small or large values.", True
    RARE_PREMISE = -1, "A premise that is seldom left unsaid makes it hold.", True
    PREMISE_SAID = -7, "A premise that the prose may state makes it hold.", True

    def __init__(self, weight: int, words: str, is_doubt: bool = False) -> None:
        self.weight, self.words, self.is_doubt = weight, words, is_doubt


# An error needs one of these. The other signs only make a slip likelier.
_SHOWING_A_SLIP = (
    Sign.MENDED,
    Sign.DECLARED,
    Sign.ONLY_NUMBERS,
    Sign.BYPASSED,
    Sign.REVERSED,
    Sign.NOT_STRICT,
    Sign.STATED_SHAPES,
    Sign.UNBALANCED,
)


class Outcome(Enum):
    ERROR = auto()
    WARNING = auto()
    NOTE = auto()


def decide(signs: Collection[Sign]) -> Outcome:
    """An error must still be borne out by a counterexample to the link itself."""
    if sum(sign.weight for sign in signs) >= ERROR_AT and not {*signs}.isdisjoint(_SHOWING_A_SLIP):
        return Outcome.ERROR
    return Outcome.WARNING if sum(sign.weight for sign in signs if not sign.is_doubt) >= WARNING_AT else Outcome.NOTE
