"""The words by which prose speaks of a standard sign, and so may give it a meaning of its own."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from derive.reader.prose.cues import Cue, words
from derive.reader.prose.descriptions import Clause, Effect, without_descriptions
from derive.reader.prose.exposition import UNREAD, kinds_of, telling_tokens, tokens_in
from derive.reader.prose.lexicon import DISPLAY, INLINE
from derive.reader.prose.narration import only_narrates

NORM, INNER_PRODUCT, ANGLES, BRACKETS = "norm", "inner product", "sine and cosine", "square brackets"
SUBSCRIPTED_NORM, BRACES, DIFFERENTIAL = "subscript of a norm", "braces", "differential"

# A space has many of these, so any unread words about one may choose another.
_MEASURES = {
    NORM: words(
        r"norm(?:s|ed)?|metrics?|distances?|lengths?|magnitudes?|bars|geometry|(?:we|i|to) measure|measur(?:ed|ing)",
        "范数|距离|度量|长度|模长|竖线",
    ),
    INNER_PRODUCT: words(
        r"""(?:inner|dot|scalar) products?|(?:angle|angular|pointy) brackets?|(?:the|a|cent\w+ed) dot|pairings?|
        bilinear|geometry""",
        "内积|点积|点乘|尖括号",
    ),
    ANGLES: words("degrees(?! of)", "角度制"),
}
_USUAL = words(
    r"(?:(?:is|be|denotes?) (?:the )?)?(?:euclid\w+|frobenius|l?2|usual|standard|ordinary)|"
    rf"(?:is|be|denotes?) the {INLINE}(?= norm)|denotes?|spectral|operator|unit|layer|batch|same|squared|measure|"
    r"(?:dot|scalar|element ?wise|hadamard)(?= product)|(?:to )?(?:is|be|means?|denotes?) the natural(?= log)|"
    r"(?:is|are) (?:strictly )?(?:con(?:vex|cave)|monoton\w+|increasing|linear|cyclic|zero)|"
    rf"(?:a |the )?(?:{Cue.PRIME_TRANSPOSES.value.pattern})",
    "欧[氏式]|欧几里[得德]|内积|点积|(?:表示)?逐元素[相乘]*积?",
)
_LEAD_IN = re.compile(rf"[^,;，；{DISPLAY}]*{DISPLAY}")
_LAST_WORD = re.compile(r"([a-z\d]+|\w\w?)[\s-]*$")
# The others have one meaning, which only talk of the notation itself can change.
_OPERATIONS = {
    "sum": words("sum(?:mation)?s?|(?:big|capital) sigma", "求和"),
    "product": words(r"products?|multiplications?|side by side|juxtapos\w+", "乘[法积号]|并排"),
    "addition": words("plus|additions?", "加[法号]"),
    "subtraction": words("minus|subtractions?", "减[法号]"),
    "division": words("divisions?|fractions?|quotients?|slash(?:es)?", "除[法号]|分[式数]"),
    "power": words("powers?|squares?(?= of)|exponents?|superscripts?", "幂|上标"),
    "transpose": words("transpos(?:es?|ing|itions?)|superscripts?", "转置"),
    "inverse": words("inverses?|superscripts?|exponents?", "逆"),
    "derivative": words("derivatives?|gradients?|nabla", "导数|梯度"),
    "prime": words("primes?|apostrophes?|dash(?:es)?", "撇"),
    "integral": words("integra(?:ls?|tion)", "积分"),
    "mean": words("expectations?", "期望"),
    "absolute value": words("bars|absolute values?", "绝对值|竖线"),
    "variance": words("variances?", "方差"),
    "covariance": words("covariances?", "协方差"),
    ANGLES: words("(?:co)?sines?", "[正余]弦"),
    "trace": words("traces?", "迹"),
    "det": words("determinants?", "行列式"),
    "sqrt": words("roots?|radicals?", "根号"),
    "log": words("log(?:arithm)?s?", "对数"),
    "exp": words("exponentials?", "指数"),
    "softmax": words("softmax(?:es)?"),
    "relu": words("relus?"),
    "tanh": words("tanh"),
    SUBSCRIPTED_NORM: words("subscripts?", "下标"),
    "Γ": words("gamma(?! dist)"),
    "factorial": words("factorials?|exclamation", "阶乘|叹号"),
    BRACKETS: words("square brackets?", "[方中]括号"),
}
_OWN_NAMES = {**_OPERATIONS, **_MEASURES, "I": words("identity|unit matrix", "单位"), "e": words("base|euler", "底")}
_USUAL_SENSES = {
    "mean": words(r"expect\w+|means?(?= of|\W*$)|the mean|averages?|moments?", "期望|均值"),
    DIFFERENTIAL: words(
        r"differentials?|infinitesimal\w*|small|chang\w+|increments?|perturb\w+|elements?", "微[分小元]|增量"
    ),
    BRACES: words("sets?|singleton", "集"),
}
_OF_A_MATRIX = words("spectral|operator")
_OF_NOTATION = words(
    r"conventions?|shorthand|abus\w+|overload\w*|redefin\w+|side by side|juxtapos\w+|superscripts?|primes?|bars|"
    r"notation(?=\W*:)",
    "约定|一律|撇",
)
_MEANS = (
    r"(?:(?:\w+ly|will|shall|always|here|below|now|to|also) )*"
    r"(?:means?|denotes?|stands? for|marks?|refers? to|indicates?|represents?|signifies|is (?:used|short|taken|meant))"
    r"\b|[^，。]{0,4}(?:表示|指(?![数标])|代表|意思是)"
)
# These are over the words before a sign or its noun, or after it.
_IS_DEFINED = re.compile(rf"\s*(?:{_MEANS})", re.IGNORECASE)
_IS = re.compile(r"\s*(?:(?:here|below|now|will) )*(?:is|are|be)\b|\s*[是为]", re.IGNORECASE)
_WRITTEN = re.compile(r"(?:\b(?:writ\w+|read|let|our|my|symbol|mark|sign|notation)|记号|符号|记作) ?$", re.IGNORECASE)
_MEANT = re.compile(r",? (?:(?:we|I) (?:\w+ )?(?:mean|denote)|as (?:an? )?(?:short|abbrev|stand))", re.IGNORECASE)
_BY = re.compile(r"\bby (?:the |an? )?$", re.IGNORECASE)
_USED = re.compile(r"\bus(?:e|es|ing) $", re.IGNORECASE)
_DENOTED = re.compile(r"\bdenoted(?: by)? $")
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:，；：])\W*(?:(?!(?:of|in|inside|on|to|by|from|with)\b)[a-z]+ ){0,3}$|的 ?$", re.IGNORECASE
)
_NEXT_WORD = re.compile(r" ?(?:[a-z]+|\w\w)")
_AS_A_SIGN = re.compile(r" (?:signs?|symbols?|marks?|operators?) (?![,.)]|of\b|and\b)", re.IGNORECASE)
_LEADS_ON = re.compile(rf"[\s,:，：]*{DISPLAY}|[:：]\W*$")
_IN_GENERAL = re.compile(
    r".* (?:of|in|on) (?:an?|every|each|any) |(?:(?:and|but|the|an?|all|every|each|any|our|my) )*", re.IGNORECASE
)
_AS_SUCH = re.compile(
    rf"^(?: (?:sign|symbol|operator|function)s?| {INLINE})?"
    r"(?:(?: (?:on|in|over|with))? (?:an?|any|this|these|our) \w+(?: names?)?)?"
)
_OF_PRINT = words(
    r"su(?:b|per)scripts?|exponents?(?= on| [-−]?1)|nabla|\w+ sigma|slash|apostrophe|\w+ (?:sign|symbol)s?",
    "[上下]标(?!为|是)|\\w{1,2}号",
)
_INFLECTED = re.compile(r"\w+[^\Wsu]s|do")
_ALL_OF_THEM = re.compile(r"(?:^\W*|[,:] )(?:all|every|our|my)(?: the)? $", re.IGNORECASE)


class Shown(NamedTuple):
    """A formula at its `place` in a sentence, with a sign that `is_alone` or is applied to a bare letter.

    It `is_general` if it is alone, or if the sentence speaks of that letter as well, as a definition would.
    """

    sign: str
    place: int
    is_alone: bool
    is_general: bool


def signs_spoken_of(sentence: str, shown: Sequence[Shown], first: Collection[str], *, has_order: bool) -> set[str]:
    """Its formulas may have the note's `first` norm or inner product, and the order of a norm, such as ℓ₁."""
    explained = {own.sign for own in shown if _is_explained(sentence, own)}
    sentence = " ".join(sentence.split())
    named = {sign for sign in explained if sign not in _OWN_NAMES or _OWN_NAMES[sign].search(sentence)}
    if not has_order and (only_narrates(sentence) or _is_usual(sentence)):
        return (explained - named) | (explained & {NORM} if _OF_A_MATRIX.search(sentence) else set())
    found = {*first, *explained - (named & {"I", "e"})}
    found.update(sign for sign, nouns in _MEASURES.items() if _has_measure(sentence, nouns, has_order=has_order))
    # That S denotes a sum tells of S.
    general = sentence if _OF_NOTATION.search(sentence) else without_descriptions(sentence)
    found.update(sign for sign, nouns in _OPERATIONS.items() if _has_operation(general, nouns))
    return found


def _is_usual(sentence: str) -> bool:
    """Whether it says no more of a sign than what is usual."""
    rest, count = _USUAL.subn("", sentence)
    return bool(count and not re.search(r"\?|c[^FD]", kinds_of(telling_tokens(rest))))


def signs_remarked_on(sentence: str, clause: Clause, shown: Sequence[Shown]) -> Iterator[str]:
    """Those that an unread clause has as its subject, or speaks of as marks in print. It may show or name them."""
    if not (clause.effect is Effect.UNREAD or unknown_words(sentence, clause)) or _LEADS_ON.match(
        sentence, clause.end + 1
    ):
        return
    if _is_usual(said := " ".join(sentence[clause.start : clause.end + 1].split())):
        return
    for own in shown:
        if clause.start <= own.place <= clause.end and own.is_general:
            yield from [own.sign] * (own.is_alone or _has_verb(sentence[own.place + 1 :]))
    for sign, nouns in _OPERATIONS.items():
        for noun in nouns.finditer(said):
            rest, is_plural = _AS_SUCH.sub("", said[noun.end() :]), bool(_INFLECTED.fullmatch(noun[0]))
            is_subject = _IN_GENERAL.fullmatch(said, 0, noun.start()) and _has_verb(rest, is_plural=is_plural)
            if is_subject or _OF_PRINT.match(said, noun.start()):
                yield sign


def unknown_words(sentence: str, clause: Clause) -> list[str]:
    said = sentence[clause.start : clause.end + 1]
    return [said[token.start : token.end] for token in tokens_in(said) if token.kind == UNREAD]


def _has_verb(rest: str, *, is_plural: bool = False) -> bool:
    """Whether one may follow at once. In "gradient descent is" and "the sum of these is", the subject goes on."""
    first = next(iter(telling_tokens(rest)), None)
    if first is None or first.kind in "cHvekusOjtZ":
        return first is not None
    is_inflected = _INFLECTED.fullmatch(rest, first.start, first.end)
    return first.kind in "?NCTL" and bool(is_inflected or (is_plural and first.kind == UNREAD))


def _is_unread(word: str) -> bool:
    return any(token.kind == UNREAD for token in tokens_in(word))


def _is_explained(sentence: str, shown: Shown) -> bool:
    """That log p is the score tells of p, and not of the logarithm."""
    before, after = (re.sub(r"\s+", " ", side) for side in (sentence[: shown.place], sentence[shown.place + 1 :]))
    if _WRITTEN.search(before) or _MEANT.match(after) or _IS_DEFINED.match(after):
        return True
    if _USED.search(before) and after.startswith(" for "):
        return True
    verb = _NEXT_WORD.match(after)
    is_subject = verb and _is_unread(verb[0]) and _OPENS_CLAUSE.search(before) and len(shown.sign) > 1
    return shown.is_alone and bool(is_subject or _IS.match(after) or _DENOTED.search(before))


def is_borrowed(sentence: str, place: int, sign: str) -> bool:
    """Whether the sentence explains a formula such as E(w) or dx, and never by a word for its usual sense."""
    is_usual = sign in _USUAL_SENSES and _USUAL_SENSES[sign].search(sentence)
    return not is_usual and _is_explained(sentence, Shown(sign, place, is_alone=True, is_general=True))


def _has_operation(sentence: str, nouns: re.Pattern[str]) -> bool:
    return any(
        _OF_NOTATION.search(sentence)
        or _AS_A_SIGN.match(sentence, noun.end())
        or _IS_DEFINED.match(sentence, noun.end())
        or (_BY.search(sentence, 0, noun.start()) and _MEANT.search(sentence, noun.end()))
        or _ALL_OF_THEM.search(sentence[: noun.start()])
        for noun in nouns.finditer(sentence)
    )


def _has_measure(sentence: str, nouns: re.Pattern[str], *, has_order: bool) -> bool:
    """In the clause that leads into a formula, only the word before the noun can make it another."""
    lead_ins = [range(*clause.span()) for clause in _LEAD_IN.finditer(sentence)]
    for noun in nouns.finditer(sentence):
        word = _LAST_WORD.search(_USUAL.sub("the", sentence[: noun.start()]).lower())
        is_qualified = has_order or (word and _is_unread(word[1]))
        if is_qualified or not any(noun.start() in clause for clause in lead_ins):
            return True
    return False
