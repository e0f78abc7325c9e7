"""The words after x ∼ N(μ, τ) may give the law other parameters or values than usual, or keep it to one case.

They may do so in any way, so the pattern lists what leaves it as it is. It is over the letters of `parts`.
"""

from __future__ import annotations

import re

from derive.reader.prose.affirming import Frame
from derive.reader.prose.context import Context
from derive.reader.prose.cues import words
from derive.reader.prose.lexicon import INLINE, SIZE
from derive.reader.prose.parts import parts_of

# These name the parameters as usual, or are read where the law is; "given" has the part of speech of "let".
_NAMED = rf"(?=\s+[{INLINE}{SIZE}])"
_USUAL = words(
    f"""(mean|(co)?variance|density|parameters?|shape|rate|scale|kernel)( vector| matrix)?{_NAMED}|
    independent(ly)? of {INLINE}|independently"""
)
_DEVIATION = words(f"standard deviation{_NAMED}")
_CONDITION = words("given", "给定")
_HARMLESS = re.compile(
    "(?:[,&()]*(?:[lvAK]++(?![?NS])|W?S|[sp][duxANKZ]*S|[sp]u[NK]+))*+"  # "for all i"
    "(?:,?w?[cC][dANKZ]*+(?:[?V]{1,2}+[NK]*+)?(?:pd[ANK?V]++)?)?"  # "is the noise of the sensor"
    # And then the end, or another clause.
    "[,()]*(?:$|[;:DRkb]|&(?![?NA]+S)|(?<=S)[fF]|[ta][dANKZ?]*S|(?<=,)(?:l|(?:d[ANK?V]*)?S?[lv]*[cChF]))"
)


def leaves_the_law(frame: Frame, context: Context, *, ends_in_a_letter: bool) -> bool:
    """`frame` begins with the words inside the formula. Only a letter can be recorded as a standard deviation."""
    inside = frame.after.removesuffix(context.frame.after)
    sequel = context.rest_of_sentence
    sequel = _USUAL.sub("", _DEVIATION.sub("", sequel) if ends_in_a_letter else sequel)
    return bool(_HARMLESS.match(inside + parts_of(_CONDITION.sub("at", sequel))))
