"""Finer parts of speech than the lexicon's, for telling whether a sentence affirms a formula."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derive.reader.prose.cues import words
from derive.reader.prose.lexicon import INLINE, Word, words_in

LIMIT = "\ue004"  # stands for a formula such as n → ∞
COUNTED = """(class|index|indic)(es)?|entr(y|ies)|(training |data )?(sample|example|point|observation)s?|(time )?steps?|
(iteration|layer|time|coordinate|component|feature|row|column|unit|neuron|state|round|token|position|pair|dimension|
episode|epoch|cluster|node|action|input|term)s?"""

# Earlier rows win.
_PARTS = {
    # leaves a statement as it is
    "v": words(
        r"""or,? (equivalently|simply|just|in other words|in \w+ (form|notation))|equivalently|that is|i\.e\.?|namely|
        holds?( true)?|true|knows?|us(e|es|ed|ing)|sees?|observe|notice|remember|recall(ing)?|noting|the fact|always|
        (have|was|were) (just |already )?(seen|shown|proved|found)|saw|showed|proved|f(ou|i)nd|still|already|
        further(more)?|moreover|additionally|in (addition|particular|fact|(what|all that) follows|other words|turn)|
        (in|throughout|for( the rest of)?) th(is|e|ese) (section|notes?|chapter|paper|proof|appendix|derivation)|
        (in|throughout) this (?!case)\w+|
        (the following )?(notation|set ?up|setting|definitions?|facts?|proof|solution|remark)(?=\W*:)|
        next|second|finally|simply|just|clearly|indeed|of course|as (usual|before|above|always)|once more|from now on|
        below|above|for (simplicity|convenience|brevity|now|concreteness)|without loss of generality|wlog|
        w\.l\.o\.g\.?|respectively|strictly|everywhere|almost surely|can|will|shall|
        must|it|us|meaning|with probability (one|1)|exactly|necessarily|consequently|by default|if necessary|
        for (example|instance)(?=,? (let|suppose|assume|take|consider))|
        (element|entry|component|point|coordinate) ?wise""",
        "即|也就是说?|亦即|成立|可知|知道|易知|显然|不妨|不失一般性|此外|另外|同时|首先|现在|下面|以下|接下来|再|又|还|"
        "(已经)?证明了|并(?![且非不])|都|均(?![值方匀为是])|恒|总是|始终|分别|注意到|为了?(简单|方便)起见|本[节文章]中?",
    ),
    # a verb whose object holds
    "F": words(
        """obeys?|satisf(y|ies)|equals?|reads|becomes|computes?|returns|outputs|produces|keeps|
        (given|defined|computed|written|expressed) (by|as)""",
        "满足|等于|服从",
    ),
    # a verb whose object holds if its subject does
    "I": words("impl(y|ies)|guarantees?|ensures?|shows|means(?= that)|forces|makes|tells us", "保证|表明|意味着|蕴含"),
    "k": words("giving|yielding", "计算得|必有"),
    "a": words(r"((make|impose) the following )?(assumptions?|case)( \w{1,2})?\s*:"),
    "A": words("conditionally(?= independent)", "条件(?=独立)"),  # the condition is part of the fact
    # names a statement, and leaves open whether it holds
    "M": words("(condition|assumption|event|constraint|requirement|inequality|test|claim|statement)s?", "条件|事件"),
    # offers another way, or an exception
    "o": words(
        rf"or( else)?|either|unless|except(ed|ing)?|otherwise|whether|(as|when) (?={LIMIT})|one of",
        rf"或者?|要么|除非|除了|否则|是否|之一|∨|{LIMIT}\s*时",
    ),
    # weakens a statement, or only speaks of it
    "m": words(
        r"""may(be)?|might|could|would|were|should|perhaps|possibl[ey]|probabl[ey]|(un)?likely|presumably|supposedly|
        usually|often|sometimes|typically|mostly|rarely|seldom|occasionally|ideally|hopefully|eventually|initially|
        approximately|roughly|nearly|almost|asymptotically|in the limit|in most|on average|with (\w+ )?probability|
        w\.h?\.?p\.?|hop(e|es|ed|ing)|wish(es)?|want(s|ed)?|goal|aim|conjectur\w+|claim(s|ed)(?= that)|believ\w+|
        seems?|guess|thinks?|suspects?|expects?|pretend|null hypothesis|(?<!in\s)question|mistakes?|pitfalls?""",
        "可能|也许|或许|通常|往往|常常|有时|大多|多数|大约|大致|几乎|近似地?|希望|想要|猜|据说|声称|[认以]为|的概率(?=[，,有])",
    ),
    "W": words(r"with|having|such that|subject to|s\.t\.?|for which|satisfying", "使得"),  # ties a fact to a symbol
    "n": words("nothing|none|nobody|no one|nowhere|hardly|scarcely", "无法|并未|尚未|未(?!知)"),
    # gives a reason
    "b": words(
        r"since|because( of)?|thanks to|due to|(by|from)(?! (far|contrast))|(?-i:To)(?! first)",
        "因为|由于|由|根据|利用|结合",
    ),
    "B": words("but|(al)?though|however|yet|whereas|while|regardless|only|at least", "但是?|然而|却|不过|只|仅|无论"),
    "s": words("at(?= (each|every|all|any))"),
    # opens a time, a place or a case
    "P": words(
        """near|around|under|within|inside|outside|beyond|along|until|till|before|after|during|once|at|
        (as|so) long as|provided|up to|to (first|leading) order|apart from|save|excluding|barring|ignoring|
        depending|according|e\\.g\\.?|for (example|instance)""",
        "附近|例如|比如|情况下|情形下|之[前后]",
    ),
    "t": words(
        rf"""choose|pick|fix|introduce|impose|form|restrict to|work with|letting|setting|defining|
        ((?-i:Sample)|(?<=we\s)sample|draw)(?=\s+{INLINE})""",
        "选取|选择|引入",
    ),
    "Y": words(rf"write(?=\s+{INLINE}\s+for\b)"),  # its "for" names, and does not limit
    "R": words("where|here", "其中|式中|这里"),
    "u": words(
        r"all|every|each|any(thing)?|arbitrary|un(constrained|restricted)|(?<!in\s)general|generic",
        "任意的?|一般的|任一|任何|所有的?|每一?个|各个?|一切",
    ),
    "x": words(
        r"""some|(there )?exists?|there (is|are)|(at least|but) one|one|another|a (certain|particular)|most|many|
        few|last|(?<=the\s)(first|best|worst|\w{3,}est)""",
        "某一?[个些]?|存在|至少有?一个|最[大小后]",
    ),
    # what an index counts
    "K": words(f"{COUNTED}|th", "第|个|样本|下标|时刻|分量|类别"),
    "j": words("(?-i:An?)(?= )"),  # opens a sentence about any thing of a kind
    "d": words("whose|its|our|their|these|this"),
}
_FINER = re.compile("|".join(f"(?P<part{ord(part)}>{row.pattern})" for part, row in _PARTS.items()), re.IGNORECASE)
_OPENS_SENTENCE = re.compile(r"(?<=\s\s)[A-Z][a-z]")
_MARKS = dict(zip("(（)）:：?？", "(())::mm", strict=True))


def parts_in(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
    """Each with its place."""
    stretch = text[start:end]
    finer = {found.start(): found for found in _FINER.finditer(stretch)}
    reached = 0
    for word in words_in(stretch.replace(LIMIT, INLINE)):
        found = finer.get(word.start)
        if word.start < reached:
            continue
        if found and found.lastgroup and len(found[0]) >= len(word.text):
            reached, part = found.end(), chr(int(found.lastgroup.removeprefix("part")))
        else:
            part = _by_its_form(word, stretch[max(0, word.start - 2) : word.start])
        if part in "tailk" and _OPENS_SENTENCE.match(stretch, word.start):  # as after a title in brackets
            yield start + word.start - 1, "."
        yield start + word.start, part


def _by_its_form(word: Word, before: str) -> str:
    """An unknown word that ends in s is V, a verb or a plural. One in -ing that opens a clause is G."""
    if word.part != "?" or word.text in _MARKS:
        return _MARKS.get(word.text, word.part)
    if word.text.endswith("ing") and (before == ", " or word.text.istitle()):
        return "G"
    return "V" if re.fullmatch("[a-zA-Z]+[^su]s", word.text) else "?"


def parts_of(text: str) -> str:
    return "".join(part for _, part in parts_in(text.replace("∀", " for all ")))
