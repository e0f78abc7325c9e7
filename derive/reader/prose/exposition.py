"""The words in which a calculation is narrated, each with its kind. `narration` says how they may be put together.

A fact can be taken back in any words, so this lists those that cannot do it. Add none that can say that something is
otherwise, is over, or holds of another case.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from derive.reader.prose.cues import words
from derive.reader.prose.lexicon import DISPLAY, INLINE, SENTENCES_KEPT, SIZE, words_in
from derive.reader.prose.parts import COUNTED

# An inline formula may stand as one of these, where its kind is known. So may a display with no relation.
SYMBOL, STATEMENT, SHOWN = "\ue005", "\ue006", "\ue007"
FORMULAS = f"{INLINE}{DISPLAY}{SIZE}{SYMBOL}{STATEMENT}{SHOWN}"
UNREAD = "?"
CHINESE = re.compile("[\u4e00-\u9fff]")

_WORDS = {
    # says nothing
    "x": """also just simply clearly indeed directly immediately exactly precisely namely together easily explicitly
    similarly equivalently likewise furthermore moreover respectively again next now finally lastly here there can will
    shall must may would ll already still always obviously evidently readily quickly carefully briefly formally
    concretely specifically consequently accordingly therefore thereby quite very really further throughout out up back
    elementwise componentwise entrywise algebraically analytically mathematically conveniently fortunately nicely neatly
    numerically symbolically recursively separately too naturally importantly notably trivially how why""",
    # these join clauses and phrases
    ",": "so then thus hence where since because whence",
    "&": "and",
    "w": "we i us you",
    "d": "the a an our its their both whose",
    "U": "each every all any",
    "y": "that",
    "r": "this these those it they them which everything what",
    "o": "of",
    "f": "for",
    "i": "in inside",
    "b": "by",
    "m": "from",
    "W": "with",
    "p": "on onto under via",
    "2": "to into",
    "z": "as",
    "@": "at along over around given",
    "h": "through",
    "c": "is are be equals equal becomes become",
    "H": "has have",
    # tells which, and leaves the thing as it is
    "a": """first second third last final above following preceding left right inner outer middle cross two three one
    usual standard simple direct short little quick straightforward basic elementary familiar explicit key main whole
    closed compact useful convenient routine common remaining same like mixed top bottom easy important well known clean
    neat simpler equivalent handy triangle normal cyclic previous""",
    "A": "partial unknown local relevant upstream hidden corresponding associated resulting desired required scalar",
    # a whole line, which an operation leaves true
    "B": "equation inequality equality",
    # a part of the calculation
    "L": """step line side lhs rhs identity formula expression result answer proof derivation calculation computation
    algebra argument remark expansion form notation bracket parenthesis parentheses substitution induction construction
    word consequence reason goal relation relationship calculus differentiation simplification rearrangement
    manipulation application inspection exercise claim method arithmetic way setup background preliminary summary svd
    decomposition""",
    # may be cited, but is the subject or the object of nothing else
    "G": """assumption hypothesis hypotheses property symmetry linearity convexity concavity independence smoothness
    orthogonality orthonormality invertibility positivity monotonicity cyclicity nonnegativity definition rule law
    theorem lemma proposition corollary fact trick jensen cauchy schwarz bayes taylor markov chebyshev hölder young
    pythagoras""",
    # is worked out from a thing, and never defines it
    "R": "derivative gradient jacobian hessian differential slope curvature sensitivity",
    # may follow another noun
    "C": """function matrix matrices vector term layer value variable parameter entry component coordinate element row
    column coefficient factor quantity update bound weight bias input output""",
    # names a part to play, and spells no formula
    "N": """loss cost objective error risk residual prediction target label estimate estimator solution minimum maximum
    minimiser minimizer optimum likelihood posterior prior density probability distribution entropy divergence variance
    covariance expectation moment eigenvalue eigenvector spectrum index indices direction constant model network neuron
    feature score logit reward return policy baseline iterate margin kernel lagrangian constraint multiplier numerator
    denominator exponent integrand state energy elbo point precision temperature noise time data sample example
    observation gate encoder decoder""",
    # may spell a formula
    "T": """sum difference product quotient ratio fraction square root power exponential logarithm log series integral
    limit trace determinant inverse transpose norm length distance angle mean average sigmoid softmax activation
    quadratic""",
}
# Each may end in -s, -ed or -ing.
_VERBS = {
    # leaves its object as it is
    "v": """differentiate compute calculate evaluate derive prove verify check see note notice observe recall remember
    know find obtain get conclude deduce solve begin continue proceed finish want need seek examine inspect record
    confirm recover determine establish backpropagate""",
    # leaves it as it is if a formula shows the result
    "e": """expand simplify rewrite express collect group rearrange regroup factorise factorize unroll distribute
    isolate""",
    # leads to a result
    "k": "give yield imply show say read satisfy produce reveal ensure guarantee",
    # has no object
    "j": "hold follow vanish cancel telescope remain appear",
    # calls on a line, or on a rule
    "u": "use apply invoke combine start",
    "s": "substitute plug insert",
    # works on a line
    "O": "add subtract multiply divide invert integrate exponentiate",
    # brings in a name or a supposition
    "t": "let define set put write denote consider take assume suppose introduce fix",
    "M": "minimise minimize maximise maximize optimise optimize",
}
_IRREGULAR = {
    "v": "seen found got proven",
    "e": "written factoring",
    "k": "gave shown",
    "O": "squaring summing transposing cubing",
}
_TAKE = "(?:tak(?:e|es|ing)|took)"
_SIDES = r"(?= (?:\w+ )?(?:both sides|through))"
# These win over single words.
_PHRASES = {
    "x": words(
        r"""in (?:other words|particular|fact|turn|short|summary|full|detail|closed form|what follows)|that is(?=,)|
        i\.e\.?|of course|as (?:usual|before|above|always|expected|claimed|required|desired|a (?:result|check))|
        or equivalently|both(?= be\b)|(?:(?<=rule\s)|(?<=parts\s))twice|
        after (?:some |a little |a bit of )?(?:algebra|simplification|rearrangement)|
        as a (?:consequence|(?:sanity|quick) check)|at once|once more|by (?:hand|parts)|(?P<unit>\w+) by (?P=unit)|
        [a-z]+ wise|as (?:well|follows)|in symbols|from upstream|for now|
        for (?:simplicity|convenience|brevity|short|completeness|clarity|(?:later|future) (?:use|reference)|reference)|
        without (?:any )?(?:further (?:work|ado)|loss of generality)|(?:at|after) (?:that|this)(?=,)|
        (?:after|(?:up)?on)(?= \w+ing)|it can be (?:shown|seen|checked|verified)|
        (?:first|second|third)(?=,| we| note)|(?<=we\s)first|(?<=us\s)first|in order(?= to)|"""
        rf"""(?:for (?:each|one|a single)|per) (?:{COUNTED})(?=,)|
        (?:go(?:ing)?|work(?:ing)?) (?:for|back)wards?|going(?= back through)|(?<=\W)th|
        it (?:is|s) (?:now |then |also )?(?:easy|clear|useful|convenient|helpful|instructive|straightforward|worth|
        enough|immediate)(?: to)?|it (?:turns out|suffices to|remains to|helps to)|(?:ready|able|going|like) to|
        \(\s*(?:[\d.]+|[a-z]|[ivx]+)\s*\)(?=\s+(?-i:[A-Z]))""",
        "此时|这时|所以|因此|因为|由于|于是|从而|那么|进而|可以|我们|首先|然后|接着|最后|最终|接下来|下面|现在|显然|其中|这里|"
        "分别|依次|如下|以下|直接|容易|不难|立即|同理|进一步|综上(?:所述)?|也就是说?|具体(?:地|来说)|事实上|关于|通过|进行|"
        "为了|需要|同时|先|(?<=[方开简理入导])之?后|[此都均可则即故由再又的且并对将把其这该在中处了也就从易便各来于]|一?个",
    ),
    "l": words(
        r"""(?:eqs?\.?|eqn\.?|equations?|lemma|theorem|proposition|corollary|assumptions?|step|part|problem|exercise)
        \s[\w:.]*[\d:][\w:.]*|\(\s*(?:[\d.]+|[a-z]|[ivx]+)\s*\)|[a-z]{2,6}:\w[\w:.-]*""",
        r"第\s*\w\s*步|(?:公?式|定理|引理)\s*[(（]?[\d.]+[)）]?",
    ),
    "L": words(
        r"""(?:left|right) hand sides?|(?:for|back)ward(?: pass|(?=\W*$))|backprop(?:agation)?|sanity check|
        (?:matrix|vector|index|component) (?:form|notation)|difference of (?:two )?squares|
        system of equations|normal equations?""",
        "公式|[左右][边端]|结果|结论|表达式|形式|记号|方法|过程|解释|本式|括号",
    ),
    "G": words(
        r"""(?:chain|product|quotient|power|sum|change of variables?) (?:rule|formula)s?|(?:matrix )?inversion lemma|
        (?-i:[A-Z])(?:['’]\w)?\w+['’]s? (?:rule|inequality|theorem|lemma|formula|law|identity)|markov property|
        (?<=[a-z]\s)(?-i:[A-Z]\w+(?:[-–][A-Z]\w+)*) (?:inequality|theorem|lemma|bound)|descent lemma|
        (?<=\bby\s)(?-i:[A-Z]\w+[-–][A-Z]\w+)(?=,)|
        (?:strong|strict) con(?:vex|cav)ity""",
        "性质|(?:对称|独立|凸|线)性|(?<=[由据用])假设|定义式?|定理|引理|法则|链式(?:求导)?",
    ),
    "B": words("both sides|each side|numerator and (?:the )?denominator|two ends", "两边|两端|上式|不?等式"),
    "R": words("rate of change", "梯度|偏?导数|偏导|斜率|微分|[一二]阶"),
    "N": words(
        """log likelihood|pre activations?|learning rate|step size|(?:kl|kullback leibler) (?:divergence|term)|
        singular (?:value|vector)s?|(?:conditional|joint|marginal) (?:distribution|density|probability)|
        (?:stationary|critical) points?|(?:first|second) moments?|(?:quadratic|linear) (?:term|form|part)s?""",
        "对数似然|期望|均值|协?方差|密度|概率|似然|损失|目标|代价|函数|矩阵|向量|残差|误差|参数|权重|偏置|输[入出]|预测值?|二次型|项",
    ),
    "K": words(
        rf"""real(?: valued)?(?: numbers?)?|(?<=(?:is|be)\s)(?:fixed|square)|(?<=are\s)(?:fixed|square)|
        (?<={SYMBOL}\s)fixed|strictly|continuously|
        with finite (?:mean|variance|(?:second )?moment)s?|integrable|mutually|conditionally""",
        "有限|条件(?=独立)",
    ),
    "T": words("square roots?|(?:inner|dot|outer) products?|absolute values?", "对数|范数|平方|转置|行列式"),
    "v": words(
        rf"""differentiat\w+ twice|{_TAKE}(?= (?:the |a |its )?(?:first |second |partial )*(?:deriv|grad|differential))|
        complet(?:e|es|ing) the square|(?:multipl(?:y|ying|ied)|writ(?:e|ing)|work(?:ing)?|spell(?:ing)?) (?:it )?out|
        (?:factor(?:ing)?|pull(?:ing)?) out|factor(?= (?:the|this|it)\b)|look(?:ing)? at|turn(?:ing)? to|
        carr(?:y|ying) out|work(?:ing)? through|(?:are|am) interested in|
        arriv(?:e|es|ing) at|end(?:s|ing)? up with|(?:are|is) left with|read(?:ing)? off|
        (?:combin|cancell?)(?:e|ing)?(?= (?:the )?(?:like |common |two )?terms)|put(?:ting)? (?:\w+ ){{1,2}}together|
        set(?:ting)? (?:it|this|that|them|(?:each of )?(?:the|this|that|these) (?:partial )?(?:gradient|derivative)s?)
        \s(?:equal )?to (?:be )?(?:zero|0)""",
        "推导|证明|计算|展开|化简|整理|合并(?:同类项)?|求偏?导(?!数)|求?解(?!释)|配方|移项|注意到?|回顾|回忆|验证|成立|得证|求(?!和)|知道?",
    ),
    "k": words(
        rf"""(?:leads?|leading|simplif(?:y|ies)|reduces?|comes?|amounts?|evaluates?|collapses?|expands?) to|
        results? in|tells us|states(?= that)|
        (?:combines?|comes? out) (?:in)?to|turns? (?:it|this|that) into(?=\s*[{DISPLAY}{SHOWN}])|
        (?:gives?|giving) us|leav(?:es|ing)(?= [{FORMULAS}])|
        (?<=we\s)claim|mean(?:s|ing)(?= that| {STATEMENT})|lets us write|allows us to write""",
        "得到|得出|推出|满足|必有|[得有]",
    ),
    "c": words(
        r"""(?:is|are|be) (?:\w+ )?(?:given by|equ(?:al|ivalent) to|defined (?:as|by)|(?:re)?written as|expressed as)|
        (?:is|are) at (?:most|least)|takes? the form|turns? out to be|
        denoted(?: by)?|denotes|stands? for|represents?""",
        "写成|写作|记[作为]|定义为|表示为?|等于|[为是]",
    ),
    "j": words(
        r"""drops? out|(?:with )?(?:the )?(?:softmax|sigmoid) (?:is )?(?:(?:taken|applied) )?
        (?:along each row|(?:row|element|entry) ?wise|entry by entry)|
        (?:assume )?(?:all )?(?:inverses?|limits?|moments?|integrals?) exists?|
        (?:sums?|integrates?) to one|exists?|comes? first|well defined|
        (?:is|are) (?:\w+ly )?(?:standard|easy|simple|clear|obvious|immediate|straightforward|useful|convenient|routine|
        important|helpful|enough|well known|done|needed|true|valid|short|elementary|trivial)|
        (?:(?:is|are) )?left (?:to the reader|as an exercise)|
        (?:is|are) (?:(?:also|often|usually|commonly) )?(?:called|known as|referred to as|termed)
        (?: (?!and|but)[\w'’-]+){1,4}(?=\s*(?:[.,;:]|$))""",
        "抵消|消去",
    ),
    "O": words(
        rf"""{_TAKE} (?:the )?(?:log(?:arithm)?|expectation|trace|norm|transpose|(?:square )?root|limit)s?|
        (?:square|sum|average|transpose|doubl(?:e|ing)|halv(?:e|ing)|scal(?:e|ing)){_SIDES}""",
        "同?[乘除]以?|同?[加减][上去]?|取对数|取期望|开方|求和|积分",
    ),
    "H": words("(?:is|are) (?:gaussian|normal) with(?= mean| variance| covariance)"),
    "r": words(r"the following(?=\W*:)"),
    "&": words("as well as", "[和与及]"),
    "~": words(r"with respect to|w\.r\.t\.?(?: to)?|wrt|in terms of|as a function of"),
    "Z": words("an? function of|functions of|(?:do(?:es)? not )?depends? (?:up)?on", "不?依赖于"),
    "m": words("(?:comes?|follows?) from|starting (?:from|with)"),
    "b": words("according to|because of|due to|thanks to"),
    "w": words(r"let us|let['’]s|one(?= (?:can|may|gets|obtains|finds|has|sees|checks))"),
    "t": words(
        rf"(?:if|when|such that|(?:in the )?case|whatever)(?= [{FORMULAS}])", "[设令记]|考虑|假设|已知|给定|[若当取]|时"
    ),
    "u": words("makes? use of", "根据|利用|应用|结合|使用"),
    "s": words("plugg(?:ed|ing) (?:(?:it|this|that|these|them) )?in(?=,| gives| yields| we)", "[代带]入"),
}


class Token(NamedTuple):
    kind: str
    start: int
    end: int


def _verb_forms(verb: str) -> set[str]:
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb))
    return {verb, *(stem + ending for stem in stems for ending in ("s", "es", "ed", "ing"))}


def _noun_forms(noun: str) -> set[str]:
    return {noun, f"{noun}s", f"{noun}es", re.sub("y$", "ies", noun)}


_KINDS = {
    **{form: kind for kind, listed in _VERBS.items() for verb in listed.split() for form in _verb_forms(verb)},
    **{form: kind for kind in "BLGRCNT" for noun in _WORDS[kind].split() for form in _noun_forms(noun)},
    **{word: kind for table in (_IRREGULAR, _WORDS) for kind, listed in table.items() for word in listed.split()},
    **dict(zip(FORMULAS, "FDSSEQ", strict=True)),
    **dict.fromkeys(",;:().!?，；：（）。！？", ","),
    "、": "&",
}
_WORD = re.compile(rf"[^\W_\u2e80-\uffff]+|[\w{FORMULAS}、,;:().!?，；：（）。！？]")


@lru_cache(SENTENCES_KEPT)
def tokens_in(text: str) -> tuple[Token, ...]:
    """Of two phrases that start together, the longer is taken. K is a quality that the lexicon reads."""
    phrases: dict[int, Token] = {}
    for kind, pattern in _PHRASES.items():
        for found in pattern.finditer(text):
            if found.end() > phrases.get(found.start(), Token("", 0, 0)).end:
                phrases[found.start()] = Token(kind, *found.span())
    qualities = {
        own.start: Token("N" if own.part == "N" else "K", own.start, own.start + len(own.text))
        for own in words_in(text)
        if own.part in "ANd" and (own.traits or own.part == "d")
    }
    tokens, reached = [], 0
    for word in _WORD.finditer(text):
        if word.start() >= reached:
            token = phrases.get(word.start()) or Token(_KINDS.get(word[0].lower(), UNREAD), *word.span())
            quality = qualities.get(word.start())
            tokens.append(quality if quality and (token.kind == UNREAD or quality.end > token.end) else token)
            reached = tokens[-1].end
    return tuple(tokens)


def telling_tokens(text: str) -> list[Token]:
    return [token for token in tokens_in(text) if token.kind != "x"]


def kinds_of(tokens: Sequence[Token]) -> str:
    return "".join(token.kind for token in tokens)
