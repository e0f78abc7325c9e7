"""The words of the small grammar, in English and Chinese. Any other word is unknown, which is never an error."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from derive.language.statements import Quality, Regularity

# In the text that is read, each formula is one of three characters.
INLINE, DISPLAY, SIZE = "\ue000", "\ue001", "\ue002"


class Trait(Enum):
    SCALAR = "a scalar"
    VECTOR = "a vector"
    ROW = "a row vector"
    MATRIX = "a matrix"
    SQUARE = "a square matrix"
    SKEW = "skew-symmetric"
    IDEMPOTENT = "idempotent"
    OBLONG = "not square"
    PERPENDICULAR = "at right angles"
    IDENTITY = "the identity"
    ONES = "a vector of ones"
    INTEGER = "an integer"
    SIZE = "a positive integer"
    NEGATIVE = "negative"
    ABOVE_ZERO = "above 0"
    DEFINITE = "definite in so many words"
    BELOW_ONE = "below 1"
    BOUNDED = "within limits"
    RANGED = "given a range that is not modelled"
    LISTED = "one of a run that starts above 1"
    FUNCTION = "a function"
    DIFFERENTIABLE = "differentiable"
    CONVEX = "convex"
    SMOOTH = "smooth"
    LIPSCHITZ = "Lipschitz"
    SIGMOID = "the sigmoid"
    RANDOM = "random"
    UNIT = "of length 1"
    INDEPENDENT = "independent"
    ALIKE = "identically distributed"
    CONSTANT = "constant"
    SMALL = "small"
    LARGE = "large"
    CENTRED = "of mean zero"
    LAW = "a probability law"
    UNNORMALISED = "not normalised"
    MAY_BE_ZERO = "positive by one convention, and perhaps 0 by the other"
    FACTOR = "a factor of a decomposition"
    COMPLEX = "complex"
    FOREIGN = "perhaps no real number"
    INFINITE = "perhaps infinite"
    TENSOR = "a tensor"
    MEAN = "a mean"
    VARIANCE = "a variance"
    DEVIATION = "a standard deviation"
    DEPENDENT = "a function of another symbol"
    RELATED = "in a relation that is not read"
    SUBSET = "a part of another set"
    IDENTIFIED = "said to be something that is not read"
    NAMED = "named in words that are not read"
    DESCRIBED = "described in words that are not read"


UNREAD_TRAITS = frozenset({Trait.RELATED, Trait.SUBSET, Trait.IDENTIFIED, Trait.NAMED, Trait.DESCRIBED})
REGULARITIES = {Trait[regularity.name]: regularity for regularity in Regularity}


class Word(NamedTuple):
    """`part` is its part of speech, as one character, so that a sentence's grammar is a regular expression."""

    part: str
    start: int
    text: str
    traits: tuple[Trait | Quality, ...] = ()


# Each row has the part of speech, the English, the Chinese and the traits. Earlier rows win.
# N is a noun and A an adjective; the other parts are named where they are listed.
_ROWS: tuple[tuple[str, str, str, tuple[Trait | Quality, ...]], ...] = (
    # These are taken anyway.
    ("l", "(with|has|have) finite(ly many)? ((second )?moments?|means?|variances?|values|outcomes)", "", ()),
    ("A", "complex( valued)?|imaginary|unitary|hermitian|gaussian integers?|quaternions?",
     "(?<!重)复(?=数|向量|矩阵)|虚数|四元数|酉|厄米", (Trait.COMPLEX,)),
    ("A", "un normali[sz]ed|unnormali[sz]ed|improper", "[未非]归一化", (Trait.UNNORMALISED,)),
    ("A", "bijective|bijection|diffeomorphism", "双射", (Trait.FUNCTION, Quality.INVERTIBLE)),
    ("A", "invertible|non singular|nonsingular", "可逆|非奇异", (Quality.INVERTIBLE,)),
    ("A", "positive semi definite|positive semidefinite|PSD", "半正定", (Quality.POSITIVE_SEMIDEFINITE,)),
    ("A", "positive definite|SPD", "正定", (Quality.POSITIVE_DEFINITE, Trait.DEFINITE)),
    ("N", "precision matri(x|ces)", "精度矩阵", (Quality.POSITIVE_DEFINITE,)),
    ("N", "covariance( matri(x|ces))?", "协方差(矩阵)?",
     (Quality.POSITIVE_DEFINITE, Trait.VARIANCE, Trait.MAY_BE_ZERO)),
    ("A", "(strongly |strictly )?convex", "(强|严格)?凸", (Trait.CONVEX,)),
    ("A", f"(?<={SIZE}-)(smooth|lipschitz( continuous)? gradients?)", f"(?<={SIZE}-)光滑", (Trait.SMOOTH,)),
    ("A", f"(?<={SIZE}-)lipschitz( continuous)?", "", (Trait.LIPSCHITZ,)),
    ("A", "(skew|anti) symmetric|antisymmetric", "[反斜]对称", (Trait.SKEW, Trait.SQUARE)),
    ("A", "idempotent", "幂等", (Trait.IDEMPOTENT, Trait.SQUARE)),
    ("A", "symmetric", "对称", (Quality.SYMMETRIC,)),
    ("N", "hessian( matrix)?|(gram|scatter) matri(x|ces)", "散度矩阵", (Quality.SYMMETRIC,)),
    ("A", "diagonal", "对角(?!线)", (Quality.DIAGONAL,)),
    ("A", "(of )?full (column )?rank", "列满秩|满秩", (Quality.FULL_COLUMN_RANK,)),
    ("A", "orthogonal", "正交", (Quality.ORTHONORMAL, Trait.SQUARE, Trait.PERPENDICULAR)),
    ("A", "orthonormal( columns)?", "", (Quality.ORTHONORMAL, Trait.PERPENDICULAR)),
    ("A", "perpendicular", "垂直", (Trait.PERPENDICULAR,)),
    ("A", "(of )?unit( euclidean)?( length| norm)|unit(?= (column |row )?vector)", "单位(?=列?向量)", (Trait.UNIT,)),
    ("A", "unit", "", (Trait.DESCRIBED,)),  # as its variance or its entries may be
    ("N", "identity( matri(x|ces))?", "单位矩?阵", (Trait.IDENTITY,)),
    ("N", "all ones?( vector)?|(vector|column) (of (all )?(ones|1s)|"
     "(with|whose) (all |every )?(entr(y|ies)|elements?|components?) (is |are )?(all )?(equals? (to )?)?(one|1))",
     r"全为?\s*1|均为\s*1", (Trait.ONES,)),
    ("A", "one hot", "独热", (Quality.ONE_HOT,)),
    ("A", "(sums?|adds? up) to (one|1)", r"和(为|等于)\s*1", (Quality.SUMS_TO_ONE,)),
    ("N", "probability vectors?|mixing (weights|proportions)", "", (Quality.SUMS_TO_ONE,)),
    ("A", r"[-−]1 or \+?1|\+?1 or [-−]1|±1", r"-1\s*或\s*\+?1|\+?1\s*或\s*-1", (Quality.SIGN,)),
    ("A", "0 or 1|1 or 0|binary", r"0\s*或\s*1|1\s*或\s*0|二值", (Quality.BINARY,)),
    ("N", "positive integers?", "正整数", (Trait.SIZE,)),
    ("N", "natural numbers?|number(?= of)", "个数|样本数", (Trait.SIZE, Trait.MAY_BE_ZERO)),
    ("N", "integers?", "整数", (Trait.INTEGER,)),
    ("A", "no[nt] negative|nonnegative", "非负", (Quality.NONNEGATIVE,)),
    ("A", "(strictly )?negative", "负(?=实?数)", (Trait.NEGATIVE,)),
    ("N", "variances?", "方差", (Quality.POSITIVE, Trait.VARIANCE, Trait.MAY_BE_ZERO)),
    ("N", "standard deviations?", "标准差", (Quality.POSITIVE, Trait.DEVIATION, Trait.MAY_BE_ZERO)),
    ("N", "learning rate|step size", "学习率|步长", (Quality.POSITIVE,)),
    ("A", "(strictly )?positive", "正(?=实?数|常数)", (Quality.POSITIVE, Trait.ABOVE_ZERO)),
    ("N", "((probability|other|discrete|continuous|conditional|joint|marginal|variational|approximate|true|"
     "prior|posterior) ){0,2}"
     "((densit(y|ies)|mass)( functions?)?(?<!mass)|distributions?(?! function)|"
     "pdfs?|pmfs?|posterior|prior|polic(y|ies))",
     "(概率|条件|联合|边缘|先验|后验|变分)*(密度(函数)?|分布(?!函数)|策略)", (Trait.LAW,)),
    ("N", "(success )?probability|success rate", "概率", (Quality.PROBABILITY,)),
    ("A", "zero mean|mean (zero|0)|cent(re|ere)d", r"零均值|均值为\s*(0|零)|中心化", (Trait.CENTRED,)),
    ("N", "mean( vector)?|expectation", "均值(向量)?|期望", (Trait.MEAN,)),
    ("A", r"i\.?i\.?d\.?", "独立同分布", (Trait.RANDOM, Trait.INDEPENDENT, Trait.ALIKE)),
    ("A", "(mutually )?independent", "(相互)?独立", (Trait.INDEPENDENT,)),
    ("N", "random variables?", "随机变量", (Trait.RANDOM,)),
    ("A", "jointly (normal|gaussian)|gaussian|normally distributed", "", (Trait.RANDOM,)),
    ("A", "identically distributed", "", (Trait.RANDOM, Trait.ALIKE)),
    ("A", "random", "随机", (Trait.RANDOM,)),
    ("N", "constants?", "常数|常量", (Trait.CONSTANT,)),
    ("A", "deterministic|fixed|non random|nonrandom", "常(?=向量|矩阵)|固定", (Trait.CONSTANT,)),
    ("A", "small|tiny|infinitesimal", "很小|微小|充分小|足够小", (Trait.SMALL,)),
    ("A", "large|big|huge", "很大|充分大|足够大", (Trait.LARGE,)),
    # A dependence on the next symbol.
    ("f", "functions? of|depends?( smoothly| differentiably| continuously)? (up)?on|var(y|ies) with", "依赖于", ()),
    ("N", "(logistic )?sigmoid|logistic", "对数几率", (Trait.SIGMOID,)),
    ("N", "functions?", "函数", (Trait.FUNCTION,)),
    ("N", "differentiable", "可微|可导", (Trait.FUNCTION, Trait.DIFFERENTIABLE)),
    ("N", "row vectors?", "行向量", (Trait.ROW,)),
    ("N", "(column )?vectors?", "列?向量", (Trait.VECTOR,)),
    ("A", "square", "方阵", (Trait.SQUARE,)),
    ("A", "tall|wide|rectangular|non square", "", (Trait.MATRIX, Trait.OBLONG)),
    ("N", "((design|data|feature) )?matri(x|ces)", "(设计|数据)?矩阵", (Trait.MATRIX,)),
    ("N", "scalars?|(real )?numbers?|reals", "标量|实?数(?!据|量|值|目)", (Trait.SCALAR,)),
    ("N", "variables?|parameters?|labels?|weights?|entries", "变量|参数", ()),
    ("t", "let( us)?|define|denote by|set|put|write|take|consider|where|here|given",
     "令|记|定义|其中|这里|式中|考虑|取|已知|给定", ()),
    # It supposes, where t introduces.
    ("a", "suppos(e|ing)|((may|can|will|shall) )?assum(e|ing)|requir(e|ing)", "假设|假定|设|要求", ()),
    ("s", r"such that|subject to|s\.t\.?|st|provided|satisf(y|ies|ying)|for|∀",
     "使得|满足|约束条件|对于|对(?=任意|所有)", ()),
    ("i", "iff?|when|whenever|(in the )?case", "若(?!干)|如果|假如|当(?!然|前|作|做|于|成)", ()),  # opens a case
    ("k", "so|then|thus|hence|therefore|gives?|yields?|get|obtain|follows|in (this|that|which) case",
     "则|所以|因此|可得|得到|于是|从而|故|那么", ()),
    ("n", r"not( necessarily)?|never|neither|nor|no|without|cannot|false(?= that)|\w+n['’]t",
     "不一定|未必|无需|没有|不(?![动等同妨难变])|非", ()),
    ("c", "is( assumed| taken)?( to be)?|denotes|being", "", ()),  # copulas: c for one subject, C for any number
    ("C", "are( assumed| taken)?( to be)?|be|denote", "均?[为是]|都是|表示", ()),
    ("h", "has|have|with|having", "具有", ()),
    ("l", "we|now|first|also|again|note|recall|since|because|as|throughout|only|but|does|do|either",
     "我们|因为|由于|注意|即|有|时", ()),
    ("d", "an?|the|any|all|every|each|some|both|two|three|another|arbitrary|general|real( valued)?|dimensional",
     "一个|两个|任意|所有|实|[维阶]", ()),
    # What holds under one of these holds almost everywhere, so they cannot excuse an identity.
    ("d", "distinct|non zero|nonzero|finite(ly many)?|smooth|continuous|discrete", "非零|连续|离散|光滑", ()),
    ("p", "of( size| shape| order)?|in|on|to|by|from|over|into|at|than|between", "在|对|关于|于", ()),
    ("w", "which|that", "", ()),
    ("e", "", "的", ()),
    ("&", "and( their)?", "并且|且|和|与|及|、", ()),
)  # fmt: skip
SENTENCES_KEPT = 512  # each is looked at by several grammars, and again for every link near it
_MARKS = {INLINE: "S", DISPLAY: "D", SIZE: "Z", **dict.fromkeys(",，", ","), **dict.fromkeys(";；:：(（)）", ";")}


def _pattern(english: str, chinese: str) -> str:
    spaced = english.replace(" ", r"[\s-]+")
    whole = f"(?:{spaced})(?![a-z]|-[a-z])" if english else ""
    return "|".join(filter(None, (whole, chinese)))


_WORD = re.compile(
    r"(?=\S)(?:"  # or every row would be tried at every space
    + "|".join(f"(?P<row{at}>{_pattern(*row[1:3])})" for at, row in enumerate(_ROWS))
    + rf"|[^\W\d_\u2e80-\uffff]+(?:-[a-z]+)*|[\w{''.join(_MARKS)}?？])",
    re.IGNORECASE,
)


def words_in(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    return [Word(part, start + at, typed, traits) for part, at, typed, traits in _looked_up(text[start:end])]


@lru_cache(SENTENCES_KEPT)
def _looked_up(text: str) -> tuple[tuple[str, int, str, tuple[Trait | Quality, ...]], ...]:
    found = []
    for match in _WORD.finditer(text):
        row = _ROWS[int(match.lastgroup[3:])] if match.lastgroup else (_MARKS.get(match[0], "?"), "", "", ())
        found.append((row[0], match.start(), match[0], row[3]))
    return tuple(found)
