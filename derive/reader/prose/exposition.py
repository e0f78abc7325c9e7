"""The words that only narrate a calculation.

A fact can be taken back in any words, so this lists those that cannot do it. Add none that can say that something is
otherwise, is over, or holds of another case.
"""

from __future__ import annotations

import re

from derive.reader.prose.cues import words
from derive.reader.prose.lexicon import DISPLAY, INLINE, SIZE
from derive.reader.prose.parts import COUNTED

FORMULA = f"[{INLINE}{DISPLAY}]"
_LINKING = """a an the of to in on by for with from into as and so then thus hence therefore consequently that which
we us our i you its their this these it they them there here let can will shall must need because since via both each
again first next now finally also just simply clearly indeed directly immediately exactly precisely namely together
up out through at how what why easily explicitly similarly equivalently likewise furthermore moreover respectively
above following corresponding associated resulting desired required usual standard simple direct short little
straightforward basic elementary familiar last left right hand inner outer partial total expected conditional quadratic
cross middle double geometric triangle normal closed explicit final key main whole"""
# Each may end in -s, -ed or -ing.
_VERBS = """expand simplify substitute plug insert differentiate integrate compute calculate evaluate derive prove
show verify check see note notice observe recall remember know find obtain get give yield follow imply conclude
deduce arrive lead write rewrite express use collect combine group rearrange factor factorise factorize cancel solve
sum complete pull put work start begin continue proceed want finish read reduce hold satisfy say state bound
telescope unroll vanish define assume suppose record claim split distribute look appear remain recover let
linearise linearize"""
_AUXILIARY = "are has have was were where when any all not but one two take set consider"  # they name nothing
_IRREGULAR = "seen shown known found given gave got written proven said"
_NOUNS = """step line row side term equation identity inequality formula expression result answer proof derivation
calculation computation algebra argument definition rule law theorem lemma proposition corollary fact trick remark
chain product quotient difference ratio fraction numerator denominator square root power exponent exponential
logarithm log bracket parenthesis parentheses series integral integrand limit derivative gradient jacobian hessian
differential expansion form trace determinant inverse transpose norm length distance angle entry index indices
component coordinate element column eigenvalue eigenvector matrix matrices vector scalar constant function variable
value expectation mean variance covariance moment density probability likelihood posterior prior entropy divergence
loss cost objective error risk residual penalty update output prediction estimate estimator solution minimum maximum
minimiser minimizer quantity coefficient substitution induction construction word direction origin consequence reason
goal sanity jensen cauchy schwarz bayes taylor markov chebyshev hölder young pythagoras spectrum svd decomposition"""
_PRAISE = """standard easy simple clear obvious immediate straightforward useful convenient natural common usual
routine important helpful enough all well known called done needed used proved shown obtained found computed written
given defined true valid symmetric orthogonal orthonormal invertible diagonal independent convex linear real"""


def _one_of(listed: str) -> str:
    return f"(?:{'|'.join(listed.split())})"


def _forms(verb: str) -> set[str]:
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb))
    return {verb, *(stem + ending for stem in stems for ending in ("s", "es", "ed", "ing"))}


_NO_NOUNS = frozenset(
    {*_LINKING.split(), *_IRREGULAR.split()} | {form for verb in _VERBS.split() for form in _forms(verb)}
)
_WORDS = _NO_NOUNS | {
    form for noun in _NOUNS.split() for form in (noun, f"{noun}s", f"{noun}es", re.sub("y$", "ies", noun))
}
_PARTICLES = frozenset("此都可得则有即故由再又的和与及且并对将把其这该在中了知求设令记为是我们个一以所")
_ADVERBS = "(?:(?:then|just|simply|thus|therefore|also|exactly|always|still|very|quite) )*"
_LEADS_IN = rf"(?= {_ADVERBS}(?:that|to show)\b|\W*(?:{FORMULA}|$)|\s*[:,])"
_OPERATION = "(?:add|subtract|multiply|divid|squar|transpos|invert|appl(?:y|ie)|tak|mov|averag|doubl|halv|cub|scal|mix)"
# A supposition may be cited, but is never the subject or the object of any other verb.
_GROUNDS = r"""(?:(?:the|our|this|these|its|their|strong|strict|markov) )*(?:
assumptions?(?: [\w:]*[\d:][\w:]*)?|hypothes[ie]s|
propert(?:y|ies)|symmetry|linearity|convexity|concavity|independence|smoothness|ortho(?:gon|norm)ality|invertibility|
positivity|monotonicity|cyclicity)"""
_PHRASES = words(
    # A verb that could give a thing a new value, or say that it has one, must lead into a formula or work on a line.
    rf"""(?:is|are|be|becomes?|equals?|equal to|ha(?:s|ve)|returns|leaves|leaving|comes? to){_LEADS_IN}|
    denot\w+(?: by)?{_LEADS_IN}|
    (?:(?:is|are) (?:(?:also|often|usually|commonly) )?(?:called|known as|referred to as|termed)|
    we call (?:it|this|these|them))(?: (?!and|but)[\w'’-]+){{1,4}}(?=\s*(?:[.,;:]|$))|
    (?:is|are|be) {_ADVERBS}(?:{_one_of(_PRAISE)}|equal to|a (?:scalar|constant|number))|
    (?:this|that|which)(?: step)? is(?= {_ADVERBS}(?:an?|the|what|why|how|because)\b)|we (?:have|are)|
    {_OPERATION}ing(?! (?:it|them)\b(?! up)|[^,.:;]*\bto\b(?! both))|
    tak(?:e|es|ing)(?= (?:the )?(?:log|expect|deriv|grad|trace|norm))|
    {_OPERATION}(?:e|es|s)?(?= (?:both sides|out|through|up|these|{INLINE} (?:to|from) both|
    the [\w\s]{{1,20}}(?:rule|lemma)))|
    set(?:ting)?(?= {INLINE}| (?:it|this|the (?:gradient|derivative)) to (?:zero|0))|(?<=[stet]\s)to (?:zero|0)|
    the two(?= \w+s\b)|one (?:can|gets|obtains|finds|has|sees)|by parts|drops? out|in (?:other words|particular|fact)|
    (?:at|after) (?:that|this)(?=,)|after(?= \w+ing)|(?:with respect to|w\.r\.t\.?)(?: \w+(?=\s*,))?|i\.e\.?|
    (?:eqs?\.?|equations?|lemma|theorem|proposition|corollary|assumptions?|step) [\w:.]*[\d:][\w:.]*|
    \(\s*(?:[\d.]+|[a-z]|[ivx]+)\s*\)|(?-i:[A-Z])\w+['’]s(?= (?:rule|inequality|theorem|lemma|formula|law))|
    (?:for|in|with|under) (?:this|that|these) \w+(?=,|\s*{FORMULA})|
    (?:for (?:any|every|each|one|a single|two|three)|per) (?:{COUNTED})(?=,)|
    (?:is|are) bounded(?: above| below)?|whatever(?= {INLINE})|(?<={INLINE}\s)we (?:choose|pick)(?=,)|
    by (?:the )?[\w\s'’-]{{1,40}}(?:rule|formula|theorem|lemma|inequality|identity)|comes? from|
    (?:is|are) proportional to|
    (?:sums?|integrates?) to one|(?:(?:largest|smallest) )?singular(?= values?| vectors?)|
    (?:largest|smallest)(?= variance| eigen)|(?:(?:is|are) )?left (?:to the reader|as an exercise)|
    \w+s us(?= {FORMULA})|[a-z]{{2,6}}:\w[\w:.-]*|go(?:ing)? (?:back through|(?:for|back)wards?)|
    along(?= (?:a|each|this) (?:direction|row|column))|
    turns? (?:it|this|that) into(?=[^,;.]*{DISPLAY})|without (?:any )?(?:further \w+|loss of generality)|
    (?:by|under|from|us(?:e|es|ed|ing)) {_GROUNDS}(?:,? and {_GROUNDS})?|independent of(?= {INLINE})|two ends|all terms|
    (?:for|back)ward(?: pass|(?=\W*$))|backprop(?:agat(?:e|es|ing|ion))?|
    (?:assume|suppose)(?: that)?(?= {INLINE}| all\b)|(?:all )?(?:inverses?|limits?|moments?|integrals?) exists?|
    (?:for (?:all|any|every|each)|if|when|consider|take|fix)(?= {INLINE})""",
    "此时|这时|所以|因此|因为|由于|于是|从而|那么|进而|可以|我们|首先|然后|最后|接下来|下面|现在|注意到?|显然|"
    "根据|利用|其中|这里|"
    "得到|得出|推出|推导|证明|计算|展开|化简|整理|合并|代入|带入|求导|求偏导|求和|求解|积分|配方|消去|抵消|移项|写成|写作|"
    "两边|两端|同时?[乘除加减]|[乘除]以|取对数|取期望|开方|上式|等式|不等式|公式|定义|定理|引理|性质|法则|链式|结果|结论|分别|依次|"
    "梯度|导数|期望|均值|方差|协方差|密度|概率|似然|对数|损失|目标|函数|矩阵|向量|范数|平方|转置|行列式|二次型|"
    "从(?=上式)|第\\d+步|(?<=[方开简理入导])之?后|由(?:对称|独立|凸)性|"
    rf"关于|如下|成立|满足|假设(?=\s*{INLINE})|[此都可得则有即故由再又的和与及且并对将把其这该项式在中处了知求设令记]|(?:[为是取]|等于|考虑)(?=\W*{FORMULA})",
)
_WORD = re.compile(rf"[^\W_{INLINE}{DISPLAY}{SIZE}]+")
UNREAD = "¿"
SETTING = "after|before|under|once|when|if|during|within|outside"


def has_unread_words(text: str) -> bool:
    return UNREAD in marked(" ".join(text.split()))


def may_name_a_thing(word: str) -> bool:
    return word not in _NO_NOUNS and word not in _AUXILIARY.split() and _PARTICLES.isdisjoint(word)


def with_phrases_blanked(sentence: str) -> str:
    """Every other character keeps its place, and so do the formulas."""
    return _PHRASES.sub(lambda found: re.sub(f"[^{INLINE}{DISPLAY}]", " ", found[0]), sentence)


def without_phrases(sentence: str) -> str:
    return _PHRASES.sub(" thus ", sentence)


def marked(sentence: str) -> str:
    """In small letters, with a mark in place of each word that is not listed. An ending that shows a verb stays."""

    def mark(found: re.Match[str]) -> str:
        word = found[0]
        if re.fullmatch(SETTING, word):
            return f"{word} {UNREAD}"
        return word if word in _WORDS else UNREAD + next((own for own in ("ing", "ed") if word.endswith(own)), "")

    return _WORD.sub(mark, without_phrases(sentence).lower())
