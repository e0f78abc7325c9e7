"""Set phrases that state one fact about several formulas at once. Each must be a whole affirmative clause."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from derive.reader.prose.lexicon import DISPLAY, INLINE, SIZE, words_in
from derive.reader.prose.named_laws import NamedLaw

_LEAD = (
    "((let|suppose|assume|assuming|that|since|because|as|if|when|where|we|now|also|and|take|consider|here) )*"
    "(设|假设|假定|若|如果|由于|因为|其中|且)? ?"
)
_CONDITIONING = "given|condition|under|once|unless|except|only|but|with respect|给定|条件"
_END = rf"(?![\s,，]*({_CONDITIONING}|if|when))(?=\s*([,.;:，。；：\ue003{DISPLAY}]|$|(and|so|then|we|with)\b))"
# More words after these phrases could add to a list, or set a constraint.
_FULL_STOP = r"(?=\s*(?:[.。\ue003]|$|,?\s*and\s+(?:let|suppose|assume|eigenvectors)\b|[,，]\s*(?:then|则)))"
_AFTER_A_LAW = rf"(?:{_FULL_STOP}|(?=,\s*(?:and|where)\s+{INLINE}|\s*and\s+{INLINE}\s+(?:an?|is|be)\b))"
_WORDS = {
    "LIST": "@((,| ,|, and| and|、| ?[和与及]) ?@)*",
    "THE": r"((the|an?|two|three|discrete|random|variables|events|samples|observations|features|states) )*",
    "GIVEN": "(given|conditioned on|conditional on)",
    "IID": r"((mutually |conditionally )?independent( and identically distributed)?|i\.?i\.?d\.?)",
    "KIND": r"( (discrete |random )*(variables|samples|observations|draws))?",
    "CONSTANT": "with (lipschitz |smoothness )?(constant|parameter|modulus) (?P<constant>@)",
    "FUNCTION": r"((the|an?|continuously|differentiable|function) )*(?P<first>@)",
    "LIPSCHITZ": "lipschitz( continuous)?",
    "OWNER": "(ADJECTIVE )*(?P<first>@)( (is|be))?(,? ADJECTIVE)*,?( and)? (with|has|have)",
    "ADJECTIVE": "(the|an?|and|real|square|symmetric|positive|(semi ?)?definite|PSD|matrix|covariance|function|"
    "continuously|differentiable|strongly|convex|smooth|#)",
    "LEAST": "((the|an?|unique|global|unconstrained) )*minimi[sz]er",
}


class Fact(Enum):
    """Each has its wordings. `@` is a formula in running text, and `#` one that measures the next word."""

    MUTUAL = (
        "THE(?P<first>LIST) (are|be) IIDKIND(,? GIVEN THE(?P<given>LIST))?",
        "GIVEN THE(?P<given>LIST), THE(?P<first>LIST) are IIDKIND",
        "((在)?给定 ?(?P<given>LIST) ?(时|后|的条件下|的情况下)?[，,]? ?)?"
        "(?P<first>LIST) ?(是)?(相互|条件)?独立(同分布)?(的)?",
    )
    APART = (
        "THE(?P<first>LIST) (is|are|be) (conditionally )?independent of (?P<second>LIST)(,? GIVEN (?P<given>LIST))?",
    )
    CHAIN = (
        "THE(?P<first>LIST) (is|be|forms?) a (first order |homogeneous )*markov chain( ofKIND)?",
        "(the|a) markov chain (?P<first>@)",
        "(?P<first>LIST) ?(是|为|构成|形成)(一个|一条)?(一阶)?马尔[可科]夫链",
    )
    PROCESS = ("the (forward |hidden |latent )?(process|chain|states) (is|are|forms?) (markov(ian)?|a markov chain)",)
    CITED = (
        r"(by|using|from) (\S+ rule and |\S+ theorem and )?the markov (property|assumption)",
        "(由|根据|利用)(一阶)?马尔[可科]夫(性质?|假设)",
    )
    SMOOTH = (
        "FUNCTION,? whose gradient is LIPSCHITZ CONSTANT",
        "FUNCTION (has|have|with) (an? )?LIPSCHITZ gradients? CONSTANT",
        "FUNCTION (is|be) smooth CONSTANT",
        "the gradient of FUNCTION is LIPSCHITZ CONSTANT",
        "(the gradient of FUNCTION is|FUNCTION,? whose gradient is) (?P<constant>#) LIPSCHITZ",
    )
    LIPSCHITZ = ("FUNCTION (is|be) LIPSCHITZ CONSTANT",)
    CONVEX = ("FUNCTION (is|be) strongly convex CONSTANT",)
    ORTHONORMAL = ("the columns of (ADJECTIVE )*(?P<first>@) (are|be) orthonormal",)
    MINIMISER = (
        "(?P<second>@) (is|be|denotes?) LEAST of (?P<first>@)",
        "OWNER LEAST (?P<second>@)",
        "(?P<second>@) ?[是为] ?(?P<first>@) ?的(唯一|全局)*最小值?点",
    )
    EIGENVALUES = (
        "(?P<second>@) (are|be|denote) the eigenvalues of (ADJECTIVE )*(?P<first>@)",
        "OWNER (real )?eigenvalues (?P<second>@)",
        "(?P<first>@) ?的特征值[是为] ?(?P<second>@)",
        "(?P<second>@) ?[是为] ?(?P<first>@) ?的(全部)?特征值",
    )
    SINGULAR_VALUES = (
        "(?P<second>@) (are|be|denote) the singular values of (ADJECTIVE )*(?P<first>@)",
        "OWNER singular values (?P<second>@)",
        "(?P<first>@) ?的奇异值[是为] ?(?P<second>@)",
        "(?P<second>@) ?[是为] ?(?P<first>@) ?的(全部)?奇异值",
    )


# The other grammars do not know the words of these, and are not asked about them.
READ_WHOLE = frozenset({Fact.ORTHONORMAL, Fact.MINIMISER, Fact.EIGENVALUES, Fact.SINGULAR_VALUES, *NamedLaw})


class Clause(NamedTuple):
    """`places` are those in the text of the formulas that play each part, and `words` what is typed for it."""

    fact: Fact | NamedLaw
    start: int
    end: int
    places: dict[str, list[int]]
    words: dict[str, str]


def _spelt_out(wording: str) -> str:
    return re.sub("|".join(_WORDS), lambda found: _spelt_out(_WORDS[found[0]]), wording)


def _compiled(wording: str, end: str) -> re.Pattern[str]:
    pattern = _spelt_out(_LEAD + wording)
    serial = iter(range(100))
    pattern = re.sub(r"\?P<(\w+)>", lambda found: f"?P<{found[1]}{next(serial)}>", pattern)
    pattern = pattern.replace(" ?", r"\s*").replace(" ", r"[\s-]+").replace("@", INLINE).replace("#", SIZE)
    return re.compile(rf"\s*{pattern}{end}", re.IGNORECASE)


_ENDS: dict[Fact | NamedLaw, str] = {**dict.fromkeys(READ_WHOLE, _FULL_STOP), **dict.fromkeys(NamedLaw, _AFTER_A_LAW)}
_ENDS[Fact.ORTHONORMAL] = rf"(?:{_FULL_STOP}|,?\s*and(?=\s+{INLINE}))"
_FACTS: tuple[Fact | NamedLaw, ...] = (*NamedLaw, *Fact)
_PATTERNS = [(fact, _compiled(wording, _ENDS.get(fact, _END))) for fact in _FACTS for wording in fact.value]
_KEYWORD = re.compile(
    r"independent|i\.?i\.?d|markov|lipschitz|smooth|strongly|minimi|eigenv|singular|normal|gaussian|poisson|bernoulli|"
    r"binomial|exponential|uniform|独立|马尔|最小|特征值|奇异值",
    re.IGNORECASE,
)
_JOINT = re.compile(r"[,;，；]|\band\b")


def ends_plainly(text: str, place: int) -> bool:
    """Whether nothing more is said of the formula before this place."""
    return bool(re.compile(rf"{_FULL_STOP}|\s*(?:Then|So|Hence)\b").match(text, place))


def clauses(text: str, start: int, end: int) -> Iterator[Clause]:
    """Of one sentence. A denial or a question anywhere in it leaves them all unsaid."""
    if not _KEYWORD.search(text, start, end):
        return
    words = words_in(text, start, end)
    if any(word.part == "n" or word.text in "?？" for word in words):
        return
    reached = start
    for opening in (start, *(found.end() for found in _JOINT.finditer(text, start, end))):
        is_in_list = text[:opening].rstrip(" ,，and").endswith(INLINE) and text[opening:].lstrip()[:1] == INLINE
        is_qualified = re.search(rf"{_CONDITIONING}|\b(if|when)\b", text[reached:opening], re.IGNORECASE)
        for fact, pattern in () if opening < reached or is_qualified else _PATTERNS:
            if (found := pattern.match(text, opening, end)) and not (is_in_list and fact in (Fact.APART, Fact.CHAIN)):
                spans = {
                    name.rstrip("0123456789"): found.span(name) for name, said in found.groupdict().items() if said
                }
                places = {
                    name: [at for at in range(*span) if text[at] in INLINE + SIZE] for name, span in spans.items()
                }
                reached = found.end()
                if "given" in places or not re.search("conditionally|条件", found[0]):
                    typed = {name: text[slice(*span)].lower() for name, span in spans.items()}
                    yield Clause(fact, opening, found.end(), places, typed)
                break
