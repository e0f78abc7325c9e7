"""Words that hint at something without being parsed.

None of them can confirm a link or blame it. They shift the weights of `policy`, pick among conventions that the
confirmation then names, put an earlier sentence in doubt, or keep notation from being read as real algebra.
"""

from __future__ import annotations

import re
from enum import Enum


def words(english: str, chinese: str = "") -> re.Pattern[str]:
    """Both are alternatives separated by |. English must match whole words."""
    english = re.sub(r"\s*\n\s*", "", english).replace(" ", r"[\s-]+")
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])" + (f"|{chinese}" if chinese else ""), re.IGNORECASE)


_ASSUMPTION = r"(it|th(is|at|ese)|the (\w+ )?(assumption|hypothesi|condition|restriction|constraint|requirement)s?)"


class Cue(Enum):
    DISOWNS = words(
        r"""mistakes?|mistaken(ly)?|wrong(ly)?|incorrect(ly)?|false(?! (positive|negative|alarm))|erroneous(ly)?|
        tempt(ing|ed)|naively|fallacy|misconception|invalid|untrue|typo|flawed|pitfall|bogus|nonsense|
        not (generally |always |necessarily )?(true|correct|valid|right|hold|follow|the case)|
        (doesn't|don't|never|fails? to) hold|is it true|true or false|disprove|counterexample|
        (might|may|could|would) (also )?(hope|think|expect|guess|believe)|contradiction|whether(?=\W*$)|
        (cannot|not|never|\w+n't) (\w+ )?(have|get|write|say|claim|conclude|mean|imply)(?=( that)?\W*$)|
        (spot|find|locate) the (error|bug|slip)""",
        "错误的|是错|常见错误|错误地|笔误|误以为|误写|不成立|不正确|不对|有误|诱人|误区|不能写成|是否成立|反例|反证|找出错误|"
        r"(没有|不一定有?|不满足|并非|未必有?|不能(得到|推出|说))\W*$",
    )
    STEADY = words(
        r"""constants?|fix(ed)?|frozen|deterministic|non random|independent(ly)?|unchang\w+|invariant|static|shared|
        (the )?same (for|at|in|across)|(not|never|\w+n't) (depend|vary|change)\w*|no function""",
        "常[数量向矩]|固定|确定|不变|无关|不依赖|不随|独立|共享",
    )
    NUMERIC = words(
        r"reals?|scalars?|integ(ers?|ral valued)|numbers?(?! of)|whole|even|odd", "实[数值]|标量|[整奇偶]数|自然数"
    )
    APART = words(
        "distinct|different|unequal|non zero|nonzero|not (equal|zero)", "非零|不为零|不[同等]|互异|不相[同等]"
    )
    SAME_LAW = words(r"identically distributed|i\.?i\.?d|same (distribution|law)|exchangeable", "同分布")
    POINTS_BACK = words(
        "this|that|which|but|however|above|it|these|unfortunately", "上式|上面|上述|这|该|此|但|然而|其实|实际上|不过"
    )
    LEADS_ON = words(r"(that|write|writing)\W*$", "(写成|认为|以为)\\W*$")
    APPROXIMATES = words(
        """approximate(s|d|ly)?(?! (posterior|inference))|approximations?|
        roughly|(first|second|higher|leading) order(?! condition)|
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
    SETS_TO_ZERO = words(
        r"""(set|setting|equat(e|ing)|put(ting)?)\b[^.]{0,60}\b(zero|0)|
        first order conditions?|stationary|vanish(es)?""",
        "令[^。]{0,30}(等于|为)\\s*(0|零)|驻点",
    )
    FIRST_ORDER = words("(first|linear) order|linear terms", "一阶|一次项")
    SECOND_ORDER = words("second order|quadratic terms", "二阶|二次项")
    GATHERS_CONSTANTS = words(r"constants?|free of|independent of|not (depend|involve)\w*", "常数|无关|不含")
    MATRICES = words("matrices|matrix (products?|multiplication)", "矩阵的?乘|(任意|两个|对于?)[^，。]{0,6}(矩阵|方阵)")
    VECTORS = words("vectors|(dot|inner) products?", "向量|内积|点积")
    CROSS_PRODUCT = words("(cross|vector) products?(?! (terms?|matri))", "叉[乘积]|向量积")
    WHOLE_DIVISION = words("(integer|floor) division", "整数除法")
    CONVOLUTION = words("convol(ution|ve)\\w*|cross correlations?", "卷积|互相关")
    COMPLEX = words(
        r"complex (numbers?|vectors?|matri(x|ces)|valued|plane)|imaginary (parts?|unit)|quaternions?",
        "(?<!重)复(数|向量|矩阵)|虚部|四元数",
    )
    ENTRY_BY_ENTRY = words("(element|entry|component|point) ?wise|(element|entry)wise|softmax", "逐元素|按元素")
    ROWS_OR_COLUMNS = words("(row|column)s?(?! vector)", r"第.{1,4}[行列]|每一?[行列]|各[行列]")
    RATE = words("(?<!learning\\s)rate|inverse scale", "速率|率参数")
    SCALE = words("(?<!inverse\\s)scale", "尺度")
    TRANSPOSE = words(r"transpos\w+", "转置")
    PRIME_TRANSPOSES = words(r"primes? (denotes?|means?|is|are|for) (the |a )?transpos\w+")
    SUPERSCRIPTS = words("superscripts?", "上标")
    ROOTS = words(
        "eigenvalues?|spectrum|(?<!square.)roots?|zeros? of|poles?|solutions? (of|to)|solves?|fourier",
        "特征值|(?<!方)根(?!据)",
    )
    WORKED_OUT = words(
        r"""its|their|the (\w+ )?(\w{3,}est|sum|total|average|norm|length|magnitude|m(ax|in)(imum)?|
        (batch|sample|empirical) (mean|variance|standard deviation)|normali[sz]\w+|partition function|denominator)""",
        "它们?的|其(?!中)|最[大小]|总?和(?=[，。])|范数|归一化",
    )
    PART_OF_A_FORMULA = words(
        r"""(it|this|that|them|(the|this|that)( [\w-]+){0,3} (terms?|factors?|sides?|expression|quantity|bracket|sum|
        product|ratio|fraction|numerator|denominator|exponent|integra(l|nd)|summand|coefficient|result|
        name|symbol|letter|shorthand))( \w+){0,3}\W*$""",
        r"(它|上式|[该此这].{0,3}[项式]|[左右][边端])[^，。]{0,6}$",
    )
    PART = words("subsets?|(mini.?)?batch(es)?|(part|some) of|among|top", "子集|批|部分")
    SUPPORT = words(
        r"support\w*|vanish\w*|zero|never|only|uniform|truncated|greedy|sparse|masked|point mass|confined|restricted",
        "支撑|为零|均匀|截断|贪[心婪]",
    )
    PARAMETER = words(r"(paramet\w+|weights|indexed|differentiable|smooth|depend\w+)( \w+){0,3}\W*$", r"参数.{0,2}$")
    EDGE = words("supports?|supported", "支撑")
    CONSTRAINS = words(r"constrain\w+|subject to|feasible|restricted|clipped", "(?<!无)约束|可行域")
    BROWNIAN = words("brownian|wiener|it[oôō]|stochastic (differential|calculus)|SDE", "布朗|维纳|伊藤|随机微分")
    KRONECKER = words("kronecker", "克罗内克")
    SHANNON = words(
        r"(the|its|is|be|for|denotes?|shannon|joint|conditional|differential|discrete|information) entrop(y|ies)|"
        "mutual information",
        "(的|信息|联合|条件|[是为示])熵|互信息",
    )
    DIGAMMA = words("digamma", "双伽[马玛]")
    SUMMATION_CONVENTION = words(
        "einstein|summation convention|repeated ind(ex|ices)|implicit(ly)? summ\\w+",
        "爱因斯坦|求和约定|重复的?(指标|下标)",
    )
    OTHER_BASE = words("bits?|base|digits|decibels?|entropy|information", "比特|为底|熵|位")
    STATED_BASE = words("base (two|ten|2|10)|in bits", r"以\s*(2|10)\s*为底|以比特")
    OPERATOR = words(r"operators?|differentiation|transforms?|functionals?", "算子|变换")
    QUALIFIES = words(
        "where|with|here|in which|(?-i:since|because|as|using|if|when|whenever|for|provided)|this (uses|holds|follows)|"
        "we (have )?used",
        "其中|这里|式中|(这是)?因为|注意(?!到)|用到",
    )
    FUNCTION_OF = words("as a function of", "关于")
    WIDENS = words("without|no longer|general(ly)?|otherwise|relax\\w*", "一般|不再|否则")
    INDEPENDENCE = words(
        r"independen\w+|i\.?i\.?d\.?|uncorrelated|markov\w*|disjoint|exclusive", "独立|不相关|马尔可夫|互斥"
    )
    FACTORISATION = words(
        r"factori[sz]\w+|factors (as|into)|graphical model|bayes(ian)? net(work)?", "因子分解|贝叶斯网|图模型"
    )
    DEFINES = words("(the|its|by) definition|(is|are) defined (as|by|to be)", "根据定义|定义为")
    FOR_ALL = words(r"for (all|any|every)|\\forall|∀", "任意|所有")
    REGARDLESS = words(r"whatever|regardless|irrespective|no matter", "无论|不论|不管")
    RESUMES = words(r"^\W*in (this|that|such a) case", r"^\W*(此时|这时|在?这种情[况形]下)")
    IN_A_CASE = words(r"(for|if|when|at)\W*$", r"(当|若)\W*$")
    RETRACTS = words(
        rf"""(drop|remov|relax|lift|abandon|discard|forget|withdraw|retract|waiv|delet|overrid|without)\w*
        \s{_ASSUMPTION}|{_ASSUMPTION}( \w+){{0,3}} (fails?|false|wrong|untrue|violated|unrealistic|
        dropped|removed|relaxed|lifted)|(it|this|that) (should (have|read)|(is|does) not(?=\W*([,.;]|$)))|
        correction|sorry|(renam|redefin|overwrit)\w+|still (call|denot|writ)\w+|same (name|letter|symbol)""",
        "(去掉|放弃|取消|放宽|撤销)[^，。]{0,4}(假设|条件|限制)|更正|重新定义",
    )
    CONTRASTS = words(
        r"""(not|never|\w+n't)( \w+)? (true|holds?|the case|so|assumed?|required?|satisfied|met|valid|guaranteed)|
        (it|this|that) (should|would)|no longer|in general|otherwise|conversely|instead(?! of)|elsewhere|actually|
        (other|remaining|opposite|general|second) (case|half|branch)|case [2-9]|contradict(s|ing|ion)?|
        in (practice|reality)|the (remaining|opposite) (?!terms?|sum|factors?)\w+|
        (from (here|now) on|henceforth)(?!,? (we )?(assume|let|suppose|write|fix|denote))""",
        "不再|一般地|(一般|其[余他])的?情[况形]|否则|反之|矛盾|实际[上中]",
    )
    DISCRETE = words("discrete|mass functions?|pmf|integers?", "离散|分布律")
    DENSITY = words("densit(y|ies)|pdf|continuous|change of variables?|jacobian", "密度|连续|变量替换|雅可比")
    ENTROPY = words("(?<!cross.)entrop(y|ies)", "(?<!交叉)熵")
    DIFFERENTIAL_ENTROPY = words(
        "differential entrop(y|ies)|continuous (random )?variables?|densit(y|ies)", "微分熵|连续型?随机"
    )
    EIGENVALUES = words("eigenvalues?|spectrum", "特征值")
    SINGULAR_VALUES = words("singular values?", "奇异值")
    FALLING_ORDER = words("(decreasing|descending|non increasing) order", "从大到小|降序")
    RISING_ORDER = words("((?<!non.)increasing|ascending|non decreasing) order", "从小到大|升序")
    DENOMINATOR_LAYOUT = words("denominator layout|(as|is) a column", "分母布局|写成列向量")
    NUMERATOR_LAYOUT = words("numerator layout", "分子布局")

    def within(self, text: str) -> str | None:
        """The words themselves, if the text has them."""
        found = self.value.search(text)
        return found[0] if found else None
