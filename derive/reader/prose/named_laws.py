"""A law that is named in words, as in "X is Poisson with mean λ", says what X ∼ Poisson(λ) does."""

from __future__ import annotations

from enum import Enum

# A value is a formula, or a 0 or a 1, which stand in the text as digits.
_FIRST, _SECOND = (f"(?P<{part}>@|0|1|zero|one)" for part in ("second", "constant"))
_CENTRE = f"((mean( vector)?|expectation) {_FIRST}|(?P<second>zero) mean)"
_SPREAD = f"((co)?variance( matrix)? {_SECOND}|(?P<constant>unit) variance)"
_NORMAL = "(multivariate )?(normal(ly)?|gaussian)"


def _said(family: str, parameters: str = "") -> tuple[str, ...]:
    verb = "(is|be|are|follows?|ha(s|ve)|(is|be|are) (drawn|sampled)( from)?)"
    noun = "( (random )?(variables?|vectors?)| distribut(ion|ed)| law)?"
    return (f"THE(?P<first>LIST) {verb} ((?P<apart>IID),? )?(an? |the )?{family}{noun}{parameters}",)


class NamedLaw(Enum):
    """Each has its wordings, in the shorthand of `clauses`."""

    NORMAL = _said(_NORMAL, f",? with {_CENTRE} and {_SPREAD}")
    NORMAL_BY_DEVIATION = _said(_NORMAL, f",? with {_CENTRE} and standard deviation {_SECOND}")
    STANDARD_NORMAL = _said("standard (normal|gaussian)s?")
    POISSON = _said("poisson", f",? with (mean|rate|parameter|intensity) {_FIRST}")
    BERNOULLI = _said("bernoulli", f",? with (mean|parameter|(success )?probability) {_FIRST}")
    BINOMIAL = _said("binomial(ly)?", f",? with parameters {_FIRST} and {_SECOND}")
    EXPONENTIAL = _said("exponential(ly)?", f",? with rate( parameter)? {_FIRST}")
    EXPONENTIAL_BY_MEAN = _said("exponential(ly)?", f",? with mean {_FIRST}")
    UNIFORM = _said("uniform(ly)?", f" (on|over|in|from)( the interval)? {_FIRST}")
