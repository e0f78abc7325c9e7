"""Every word that the reader reacts to, in English and Chinese."""

from __future__ import annotations

import re
from enum import Enum

from derive.language.statements import Quality

# In the text that these patterns search, each formula is one of three characters.
INLINE, DISPLAY, SIZE = "\ue000", "\ue001", "\ue002"


def words(english: str, chinese: str = "") -> re.Pattern[str]:
    """Both are alternatives separated by |. English must match whole words."""
    english = re.sub(r"\s*\n\s*", "", english).replace(" ", r"[\s-]+")
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])" + (f"|{chinese}" if chinese else ""), re.IGNORECASE)


class Cue(Enum):
    """What nearby words do to a formula."""

    DISOWNS = words(
        r"""mistakes?|mistaken(ly)?|wrong(ly)?|incorrect(ly)?|false(?! (positive|negative|alarm))|erroneous(ly)?|
        tempt(ing|ed)|naively|fallacy|misconception|invalid|untrue|typo|flawed|pitfall|bogus|nonsense|
        not (generally |always |necessarily )?(true|correct|valid|right|hold|follow|the case)|
        (doesn't|don't|never|fails? to) hold|is it true|true or false|disprove|counterexample|
        (might|may|could|would) (also )?(hope|think|expect|guess|believe)|contradiction|whether(?=\W*$)|
        (cannot|not|never|\w+n't) (\w+ )?(have|get|write|say|claim|conclude|mean|imply)(?=( that)?\W*$)|
        (spot|find|locate) the (error|bug|slip)""",
        "错误的|是错|常见错误|错误地|误以为|误写|不成立|不正确|不对|有误|诱人|误区|不能写成|是否成立|反例|反证|找出错误|"
        r"(没有|不一定有?|不满足|并非|未必有?|不能(得到|推出|说))\W*$",
    )
    POINTS_BACK = words(
        "this|that|which|but|however|above|it|these|unfortunately", "上式|上面|上述|这|该|此|但|然而|其实|实际上|不过"
    )
    LEADS_ON = words(r"(that|write|writing)\W*$", "(写成|认为|以为)\\W*$")
    APPROXIMATES = words(
        """approximate(s|d|ly)?|approximations?|roughly|(first|second|higher|leading) order(?! condition)|
        neglect(s|ed|ing)?|ignor(e|es|ed|ing)|omit(s|ted|ting)?|discard(s|ed|ing)?|drop(s|ped|ping)?|up to|
        abuse of notation|loosely|informally|heuristic(ally)?|taylor|absorb(s|ed|ing)?|without loss|rescal(e|ed|ing)|
        modulo|mod|in (binary|base|octal|hex\\w*)|(integer|floor) division|floating point|overflows?|underflows?""",
        "近似|忽略|约等|省略|舍去|去掉|略去|泰勒|高阶|不妨|不失一般性|二进制|取整|整除|浮点|溢出",
    )
    RESTRICTS = words(
        """if|when|whenever|unless|provided|assuming|in (the|this|that) (special )?(case|limit)|
        (for|in) (large|small)|at (the|an?|its) (optimum|minimum|maximum|peak|solution|equilibrium|convergence)""",
        "如果|假如|倘若|若(?!干)|当(?!然|前|作|做|于|成)|特别地|特别的|情况下|情形下|此时",
    )
    # These matter only directly before the formula.
    IMPOSES = words(
        r"""such that|so that|subject to|s\.t\.?|st|satisf(y|ies|ying)|suppos(e|ing)|assum(e|es|ing|ption)|if|when|
        whenever|unless|iff|provided|requir(e|es|ing)|constraints?|conditions?|solv(e|es|ing)|given|with|for|
        equations?|propert(y|ies)|let|set(ting)?|impos(e|ing)|want|need|until|where|obeys?|in case|
        (?<!this\s)(?<!which\s)(?<!that\s)(?<!it\s)means""",
        "使得?|满足|假设|假定|若|如果|当|约束(条件)?|条件|令|要求|求解|方程组?|已知|设|(?<!并)且|对于?",
    )
    IS_A_CASE = words("if|when|whenever|case|for", "若|如果|当|对于")
    DEFINES = words(
        """let|define[sd]?|defining|definition|denot(e|es|ed|ing)|put|set|write|call(ed)?|where|consider|take|now|
        names?|example|instance|model|choose|pick|suppose|assume|say|instead|new|another|redefined?|use|using|update[sd]?|
        similarly|likewise|alternative(ly)?|general(ly|i[sz]ed?)?|add(s|ing)?|replac(e|ing)|convenient|switch|
        modif(y|ied)|chang(e|ed|ing)|variant|version|work with""",
        "设|令|记|定义|其中|考虑|取|例如|比如|假|模型|表示|改为|改写|换成|更新|迭代|类似|同理|加上|加入|推广|方便|修改|变体",
    )
    UPDATES = words(
        r"updat\w+|iterat\w+|repeat\w*|steps?|replac\w+|assign\w*|set(ting)?|loop|fixed point",
        "更新|迭代|重复|赋值|替换|不动点",
    )
    SEEKS_ROOT = words(
        rf"""(find|solve for|determine)\s*{INLINE}(?=\W*$)|(curves|lines|graphs) (meet|cross|touch)|intersect(s|ion)?|
        (decision|class) boundary|break even|balance[sd]? (at|when|where)|equating|equal (at|when|where)""",
        "解方程|交点|相交|联立|决策边界|分界[面线点]",
    )
    IS_AN_EQUATION = words(r"satisf\w+|obeys?|equations?|solv\w+|such that|suppos\w+|assum\w+", "满足|方程|假设|使")
    JUSTIFIES = words(
        "(?-i:since|because|as|using)|this (uses|holds|follows)|we (have )?used", "(这是)?因为|注意(?!到)|用到"
    )
    EXPLAINS = words("where|with|here|in which", "其中|这里|式中")
    INTRODUCES = words("let|if|when|now|consider|special|case|for", "(?<!假)设|若|如果|当|特别|考虑")
    ASSUMES = words("suppose|assume|assuming", "假设|假定")
    THEN = words("so|then|thus|hence|therefore|we (get|obtain|have)", "则|所以|因此|可得|于是|代入")
    CONCLUDES = words(
        """therefore|thus|hence|so|gives?|giving|yields?|yielding|get|obtain|then|becomes?|follows|
        rewritten|rewrite|simplif(y|ies|ied|ying)|expand(s|ing)?|rearrang(e|ing)|solving|equivalently|is|equals""",
        "得|所以|因此|故|则|于是|即|化简|整理|展开|依次有|从而",
    )
    SETS_TO_ZERO = words(
        r"""(set|setting|equat(e|ing)|put(ting)?)\b[^.]{0,60}\b(zero|0)|
        first order conditions?|stationary|vanish(es)?""",
        "令[^。]{0,30}(等于|为)\\s*(0|零)|驻点",
    )
    INDEPENDENT = words(r"independent(ly)?|independence|i\.?i\.?d\.?|uncorrelated", "独立|不相关")
    DEPENDENT = words("not (necessarily )?independent|dependent|correlated", "不独立|不一定独立")
    NAMES_VARIABLE = words(
        """function of|free of|independent of|dependence on|depend(s|ing)? (up)?on|involv(e|es|ing)|without|
        with respect to|in terms of|terms (in|with)|contain(s|ing)?""",
        "关于|与|不含|依赖于|含有",
    )
    SMALL = words("small|tiny|infinitesimal|perturbation|first order", "很小|微小|充分小|足够小|无穷小|扰动")
    FIRST_ORDER = words("(first|linear) order|linear terms", "一阶|一次项")
    SECOND_ORDER = words("second order|quadratic terms", "二阶|二次项")
    SAME_INDEX = words("coincide|equal|same|agree|diagonal", "相等|相同|对角")
    OTHER_INDEX = words("differ(ent)?|distinct|unequal|off diagonal|otherwise", "不同|不相等|不等|非对角")
    COLUMN_LAYOUT = words("denominator layout|(as|is) a column", "分母布局|写成列向量")
    ZERO_MEAN = words(
        "zero mean|mean (of )?(zero|0)|cent(re|ere)d|unbiased|noise", "零均值|均值为\\s*(0|零)|中心化|噪声"
    )
    RELATES_EVENTS = words(
        "independent|disjoint|exclusive|partition|subset|implies|contained", "独立|互斥|不相容|划分|包含"
    )
    GATHERS_CONSTANTS = words(r"constants?|free of|independent of|not (depend|involve)\w*", "常数|无关|不含")
    VANISHES = words(
        r"""vanish\w*|cancel\w*|orthogonal\w*|perpendicular|right angles?|cross terms?|zero|0|uncorrelated|independent|
        disappears?|unbiased|optim\w+|stationary|minimi[sz]\w+|constraints?|negligible|small""",
        "正交|垂直|为\\s*(零|0)|等于\\s*(零|0)|消去|抵消|交叉项|独立|无关|约束|中心化|最优|很小",
    )
    MATRIX = words(
        "matrix|matrices|determinants?|linear algebra|operators?", f"矩阵|方阵|行列式|线性代数|算[子符]|{SIZE}"
    )
    MATRICES = words("matrices|matrix (products?|multiplication)", "矩阵的?乘|(任意|两个|对于?)[^，。]{0,6}(矩阵|方阵)")
    VECTORS = words("vectors|(dot|inner) products?", "向量|内积|点积")
    CROSS_PRODUCT = words("(cross|vector) products?(?! (terms?|matri))", "叉[乘积]|向量积")
    WHOLE_DIVISION = words("(integer|floor) division", "整数除法")
    CONVOLUTION = words("convol(ution|ve)\\w*|cross correlations?", "卷积|互相关")
    COMPLEX = words(
        r"complex (numbers?|vectors?|matri(x|ces)|valued|plane)|quaternions?", "(?<!重)复(数|向量|矩阵)|四元数"
    )
    ENTRY_BY_ENTRY = words("(element|entry|component|point) ?wise|(element|entry)wise|softmax", "逐元素|按元素")
    ROWS_OR_COLUMNS = words("(row|column)s?(?! vector)", r"第.{1,4}[行列]|每一?[行列]|各[行列]")
    RATE = words("(?<!learning\\s)rate|inverse scale", "速率|率参数")
    SCALE = words("(?<!inverse\\s)scale", "尺度")
    DIGAMMA = words("digamma", "双伽[马玛]")
    SUMMATION_CONVENTION = words(
        "einstein|summation convention|repeated ind(ex|ices)|implicit(ly)? summ\\w+",
        "爱因斯坦|求和约定|重复的?(指标|下标)",
    )
    SIGMOID = words("sigmoid|logistic", "对数几率|逻辑")
    OTHER_BASE = words("bits?|base|digits|decibels?|entropy|information", "比特|为底|熵|位")
    NEGATES = words("not|non|never|need not|neither|nor|no", "不|非|未必|无需")

    def within(self, text: str) -> str | None:
        """The words themselves, if the text has them."""
        found = self.value.search(text)
        return found[0] if found else None


class Trait(Enum):
    SCALAR = "scalar"
    VECTOR = "vector"
    ROW = "row vector"
    MATRIX = "matrix"
    SQUARE = "square matrix"
    IDENTITY = "identity matrix"
    ONES = "vector of ones"
    INTEGER = "integer"
    SIZE = "positive integer"
    FUNCTION = "function"
    RANDOM = "random"
    CONSTANT = "constant"
    SMALL = "small"
    CENTRED = "of mean zero"
    COMPLEX = "complex"
    TENSOR = "with three or more indices"
    PARTICULAR = "a particular quantity, described in words"
    SPECIAL = "of a kind that is not read"
    DEPENDENT = "a function of another symbol"
    MEAN = "the mean of the symbol before"
    VARIANCE = "the variance of the symbol before"


_NOT_A_HEAD = r"(?! (product|multiplication|space|form|notation|calculus|norm|inverse|valued))"

# Earlier rows win where two overlap.
TRAITS: tuple[tuple[re.Pattern[str], tuple[Trait | Quality, ...]], ...] = (
    (
        words(
            r"complex(?= (numbers?|scalars?|vectors?|matri(x|ces)|valued)|\s*[.,;]|$)|quaternions?|unitary|hermitian",
            "(?<!重)复(?=数|向量|矩阵)|四元数|酉|厄米",
        ),
        (Trait.COMPLEX,),
    ),
    (words("invertible|non ?singular|nonsingular", "可逆|非奇异"), (Quality.INVERTIBLE,)),
    (words("positive semi ?definite|positive semidefinite|PSD", "半正定"), (Quality.POSITIVE_SEMIDEFINITE,)),
    (words("positive definite|SPD|precision matrix", "正定|精度矩阵"), (Quality.POSITIVE_DEFINITE,)),
    (words("covariance( matri(x|ces))?", "协方差(矩阵)?"), (Quality.POSITIVE_DEFINITE, Trait.VARIANCE)),
    (
        words(
            r"""(skew|anti) ?symmetric|antisymmetric|idempotent|projection|projector|triangular|stochastic matrix|
            permutation|nilpotent|commut(e|es|ing)|eigen\w+|singular|convex|concave|linear (map|function|operator)|
            homogeneous|even|odd|periodic|parallel|perpendicular|orthogonal (to|vectors)|complex|
            low rank|rank (one|1)|normali[sz]ed|standardi[sz]ed|toeplitz|circulant|reflection""",
            "反对称|幂等|投影矩阵|三角矩?阵|置换|可交换|特征值|特征向量|凸函数|凹函数|奇函数|偶函数|垂直|平行|(归一|标准)化(?!常数|因子)",
        ),
        (Trait.SPECIAL,),
    ),
    (words("symmetric|hessian( matrix)?|(gram|kernel|scatter) matrix", "对称|散度矩阵"), (Quality.SYMMETRIC,)),
    (words("diagonal(?! (entr|elem))", "对角(?!线)"), (Quality.DIAGONAL,)),
    (words("full (column )?rank", "列满秩|满秩"), (Quality.FULL_COLUMN_RANK,)),
    (
        words(
            "orthogonal(?! (to|proj))|orthonormal|rotation|unit (vector|length|norm)s?",
            "正交(?!于|投影)|单位向量|模长?为1",
        ),
        (Quality.ORTHONORMAL,),
    ),
    (words("identity( matri(x|ces))?", "单位矩阵|单位阵"), (Trait.IDENTITY,)),
    (words("all ones|(vector|column) of (all )?(ones|1s)", "全为\\s*1|全\\s*1|均为\\s*1"), (Trait.ONES,)),
    (words("one hot", "独热"), (Quality.ONE_HOT,)),
    (
        words(
            "sums? to (one|1)|add up to (one|1)|probability vector|mixing (weights|proportions)",
            "和为\\s*1|和等于\\s*1",
        ),
        (Quality.SUMS_TO_ONE,),
    ),
    (words(r"(-1|−1) or \+?1|\+?1 or (-1|−1)|±1", "-1\\s*或\\s*\\+?1|1\\s*或\\s*-1"), (Quality.SIGN,)),
    (words("0 or 1|1 or 0|binary(?! class)", "0\\s*或\\s*1|1\\s*或\\s*0|二值"), (Quality.BINARY,)),
    (words("positive integers?|natural numbers?|number of", "正整数|个数|样本数"), (Trait.SIZE,)),
    (words("integers?", "整数"), (Trait.INTEGER,)),
    (words("non ?negative|nonnegative", "非负"), (Quality.NONNEGATIVE,)),
    (words("variances?", "方差"), (Quality.POSITIVE, Trait.VARIANCE)),
    (
        words(
            "positive(?! (class|example|sample|label))|standard deviations?|learning rate|step size",
            "正数|正实数|标准差|学习率|步长",
        ),
        (Quality.POSITIVE,),
    ),
    (
        words("success (rate|probability)|probability(?! (dens|dist|mass|meas))", "概率(?!密度|分布)"),
        (Quality.PROBABILITY,),
    ),
    (words("zero mean|mean (zero|0)|cent(re|ere)d", "零均值|均值为\\s*(0|零)|中心化"), (Trait.CENTRED,)),
    (words("mean( vector)?|expectation", "均值(向量)?|期望"), (Trait.MEAN,)),
    (words(r"random( variables?)?|i\.?i\.?d\.?|identically distributed", "随机(变量)?|独立同分布"), (Trait.RANDOM,)),
    (words("constants?|deterministic|fixed", "常数|常量|常(?=向量|矩阵)|固定"), (Trait.CONSTANT,)),
    (words("small|tiny|infinitesimal", "很小|微小|充分小|足够小"), (Trait.SMALL,)),
    (words("functions?(?! of)|differentiable", "函数|可微|可导"), (Trait.FUNCTION,)),
    (words("row vectors?", "行向量"), (Trait.ROW,)),
    (words("(column )?vectors?" + _NOT_A_HEAD, "列?向量"), (Trait.VECTOR,)),
    (words("square( matri(x|ces))?(?! (root|of))", "方阵"), (Trait.SQUARE,)),
    (words("matri(x|ces)" + _NOT_A_HEAD, "矩阵"), (Trait.MATRIX,)),
    (words("scalars?|(real )?numbers?", "标量|实数"), (Trait.SCALAR,)),
)

# What may stand between a describing word and the symbol after it, as in "a symmetric real matrix A".
BEFORE_SYMBOL = re.compile(
    rf"""(?:[\s{SIZE}]|-dimensional|real|symmetric|positive|semi-?|definite|square|invertible|column|random|matri(?:x|ces)
    |vectors?|variables?|numbers?|scalars?|constants?|parameters?|labels?|weights?|[正定对称矩阵方列向量的维阶实变常数])*""",
    re.IGNORECASE | re.VERBOSE,
)
# What ends the description of the symbol before it.
ENDS_DESCRIPTION = words(
    "let|of|with|where|if|that|which|for|in|on|to|by|from|than|as|at|over|when|while|whose|and an?|and the|or the|into",
    "[，,；;：:（(]|其|与|和|对(?!称|角)|在|是由|乘",
)
# What looks like such an end, but is none: "A, not necessarily symmetric".
CONTINUES_DESCRIPTION = re.compile(
    r"^\s*[,，]\s*(?=(an?|which is|both|all)\b|且)(which)?|[,，]\s*(?=(but )?not\b|但?不)|assumed to|taken to"
)
# What joins several symbols that one word describes.
JOINS = re.compile(r"\s*(?:,\s*(?:and\s+)?|and(?:\s+their\s+\w+)?|[和与、及])\s*", re.IGNORECASE)
DEPENDS = words(
    rf"(functions? of|depends? (up)?on|var(y|ies) with)\s*{INLINE}",
    rf"依赖于\s*{INLINE}|[是为](关于)?\s*{INLINE}\s*的函数",
)
PLURAL = words("matrices|vectors|variables|numbers|scalars|constants|integers|functions")
HAVING = words("with|has|have|of", "具有")
SINGULAR = words("is|an?|being|denotes|has")
SIZE_SUFFIX = re.compile(r"\s*(?:-\s*dim|维|阶)")
# "H is the Hessian of f": the symbol has a meaning, but no formula.
PARTICULAR = re.compile(
    rf"{INLINE}(?:\s*,?\s*(?:is|are|be|being|denotes?|for)\s+(?:the|its|their)\b|[为是表][^，。{INLINE}]*{INLINE}?[^，。{INLINE}]*的)"
)
