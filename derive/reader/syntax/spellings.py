"""How people spell things. A new spelling is one more entry here."""

import re


def _each(table: dict[str, str]) -> dict[str, str]:
    """Turn {meaning: "spelling spelling ..."} into {spelling: meaning}."""
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


def spelt(spellings: str) -> frozenset[str]:
    return frozenset(spellings.split())


_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi
    chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
_GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
GREEK = {f"\\{name}": letter for name, letter in zip(_GREEK_NAMES.split(), _GREEK_LETTERS, strict=True)}

LETTERS = {
    **{
        spelling: command
        for command, letter in GREEK.items()
        for spelling in (command, f"\\up{command[1:]}", f"\\var{command[1:]}", letter)
    },
    **_each(
        {
            r"\varphi": r"\varphi",
            r"\varsigma": r"\varsigma",
            r"\phi": "ϕ",
            r"\epsilon": r"ϵ \eps",
            r"\mu": "µ",
            r"\ell": r"\ell ℓ",
            r"\hbar": r"\hbar",
            r"\infty": r"\infty \infin ∞",
            r"\mathbb{C}": "ℂ",
            r"\mathbb{R}": r"\R \RR \Re \reals \Reals ℝ",
            r"\mathbb{N}": r"\N ℕ",
            r"\mathbb{Z}": r"\Z ℤ",
            r"\mathbb{E}": r"\E 𝔼",
            r"\mathbb{1}": r"𝟙",
            "P": r"\Pr \Prob \prob",
            "d": r"\dd \diff \dif \rmd",
        }
    ),
}

RELATIONS = _each(
    {
        "=": "= ＝",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq ≔ ≜",
        "≡": r"\equiv ≡",
        "←": r"\leftarrow \gets \longleftarrow ←",
        "→": r"\to \rightarrow \longrightarrow \mapsto → \downarrow \uparrow \searrow",
        "≈": r"\approx \simeq \cong ≈ ≃",
        "∝": r"\propto \varpropto ∝",
        "~": r"\sim ∼",
        "<": r"< \lt ＜",
        ">": r"> \gt ＞",
        "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
        ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
        "!=": r"\ne \neq ≠",
        "∈": r"\in ∈",
        "≻": r"\succ ≻",
        "⪰": r"\succeq \succcurlyeq ⪰ ≽",
        "≺": r"\prec ≺",
        "⪯": r"\preceq \preccurlyeq ⪯ ≼",
        "⊥": r"\perp \bot \indep \independent \Perp \upmodels ⊥ ⫫",
        "other": r"\subset \subseteq \supset \supseteq \notin \ni \ll \gg \lessapprox \gtrapprox ⊂ ⊆",
    }
)
# Pairs of characters that are typed for one relation.
RELATION_PAIRS = {":=": ":=", "<=": "<=", ">=": ">=", "==": "=", "=:": "=", "->": "→"}
IMPLICATIONS = spelt(
    r"""\Rightarrow \implies \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \therefore
    \Downarrow ⇒ ⇔ ⟹ ⟺ ∴"""
)

SIGNS = _each(
    {
        "+": "+ ＋",
        "-": "- − – －",
        "·": r"\cdot \cdotp \centerdot \bullet · ⋅ ∙",
        "×": r"\times ×",
        "*": r"* \ast \star ∗",
        "⊙": r"\odot \circ ⊙ ∘",
        "⊗": r"\otimes ⊗",
        "∩": r"\cap ∩",
        "∪": r"\cup ∪",
        "/": r"/ \div ÷",
        "!": "!",
        "'": r"' \prime ′ ’",
        "%": r"\% %",
        ",": ", ， 、",
        ";": "; ；",
        ":": r": ： \colon \vcentcolon",
        ".": ". 。 ．",
        "?": "? ？",
        "&": "&",
        "row": r"\\ \cr \newline",
        "gap": r"\quad \qquad \enspace",
        "|": r"| \vert \lvert \rvert",
        "mid": r"\mid \arrowvert \given ∣ ｜",
        "‖": r"\| \Vert \lVert \rVert \parallel ‖ ∥",
        "…": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \hdots \vdots \ddots … ⋯ ⋮",
        "∂": r"\partial ∂",
        "∇": r"\nabla \grad \triangledown \bigtriangledown ∇",
        "⊤": r"\top \intercal ⊤ ᵀ",
        "sum": r"\sum ∑",
        "product": r"\prod ∏",
        "union": r"\bigcup ⋃",
        "intersection": r"\bigcap ⋂",
        "integral": r"\int \intop \smallint ∫",
        "over": r"\over",
        "choose": r"\choose",
        "∀": r"\forall ∀",
    }
)

OPENERS = _each({"(": "( （", "[": r"[ \lbrack ［", "{": r"\{ \lbrace", "⟨": r"\langle ⟨", "⟦": r"\llbracket"})
CLOSERS = _each({")": ") ）", "]": r"] \rbrack ］", "}": r"\} \rbrace", "⟩": r"\rangle ⟩", "⟧": r"\rrbracket"})

# Each is known with or without a backslash, and inside \operatorname, \mathrm or \text.
FUNCTIONS = _each(
    {
        "exp": "exp Exp",
        "expm": "expm",
        "log": "log Log",
        "ln": "ln",
        "lg": "lg",
        "sqrt": "sqrt",
        "trace": "tr Tr trace Trace",
        "det": "det Det",
        "logdet": "logdet",
        "diag": "diag Diag",
        "abs": "abs",
        "sign": "sign sgn",
        "max": "max sup",
        "min": "min inf",
        "argmax": "argmax",
        "argmin": "argmin",
        "arg": "arg",
        "lim": "lim",
        "variance": "Var var",
        "covariance": "Cov cov",
        **{name: name for name in spelt("sin cos tan cot sec csc sinh cosh tanh sech arcsin arccos arctan erf")},
    }
)
# Only the first letter is set in blackboard bold, as in \mathbb{V}\mathrm{ar}.
SPLIT_MOMENTS = {("variance", "ar"): "variance", (r"\mathbb{C}", "ov"): "covariance"}
# Runs of letters that are one name, not a product.
WORDS = spelt(
    """sigmoid softmax softplus logit relu ReLU loss Loss cost dist err const KL ELBO MSE RSS SSE MLE MAP Pr rank
    vec adj net out new old stopgrad detach"""
)
# Words that separate formulas, when typed without \text.
CONNECTIVES = spelt("and or if for all where when with such that then so thus hence otherwise else subject to st")

FONTS = _each(
    {
        "bold": r"\mathbf \boldsymbol \bm \pmb \bold \textbf \vec \overrightarrow \mathbfit \symbf \underline",
        "upright": r"""\mathrm \operatorname \operatornamewithlimits \mathsf \mathsfit \mathit \mathtt \text
            \textrm \textit \textsf \texttt \textsc \textup \textnormal \mbox \hbox \emph""",
        r"\mathcal": r"\mathcal \mathscr",
        r"\mathbb": r"\mathbb \mathds \mathbbm \Bbb",
        r"\mathfrak": r"\mathfrak",
    }
)
FONT_SWITCHES = {
    r"\bf": r"\mathbf",
    r"\rm": r"\mathrm",
    r"\cal": r"\mathcal",
    r"\it": r"\mathit",
    r"\tt": r"\mathtt",
    r"\sf": r"\mathsf",
}
ACCENTS = _each(
    {
        r"\hat": r"\hat \widehat",
        r"\bar": r"\bar \overline",
        r"\tilde": r"\tilde \widetilde",
        r"\dot": r"\dot",
        r"\ddot": r"\ddot",
        r"\check": r"\check",
    }
)

FRACTIONS = spelt(r"\frac \dfrac \tfrac \cfrac \nicefrac")
BINOMIALS = spelt(r"\binom \dbinom \tbinom")
# Commands of common packages that put their argument between bars.
FENCES = {r"\norm": "‖", r"\abs": "|"}
SIZED = {
    **{f"\\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")},
    r"\left": "l",
    r"\right": "r",
    r"\middle": "m",
}
# Commands that change only the look, with the number of arguments that go with them.
COSMETIC = {
    r"\hookrightarrow": 0,  # it marks a row that goes on
    **dict.fromkeys(
        spelt(
            r"""\, \; \: \! \> ~ \thinspace \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag
            \hline \small \large \Large \normalsize \footnotesize \pause \protect \allowbreak \qed \square
            \blacksquare \qedhere \hfill \mathstrut \strut \mathop \mathbin \mathrel \mathord \boxed \ensuremath
            \smash \substack \vcenter \mathclap \mathllap \mathrlap \cancel \lefteqn \non \nn \nonum
            \numberthis"""
        ),
        0,
    ),
    "\\ ": 0,
    **dict.fromkeys(spelt(r"\label \color \textcolor \phantom \hphantom \vphantom \vspace \require"), 1),
}
# Commands whose argument is a remark or a space between two formulas.
REMARKS = spelt(r"\hspace \eqref \ref \textcircled \intertext \shortintertext")

MATRIX_BRACKETS = {
    "matrix": "",
    "smallmatrix": "",
    "array": "",
    "pmatrix": "()",
    "bmatrix": "()",
    "Bmatrix": "()",
    "vmatrix": "||",
}
CASES = frozenset({"cases", "dcases", "rcases"})
WITH_COLUMN_ARGUMENT = frozenset({"array", "alignat", "alignedat", "subarray"})

_NO_LETTERS = spelt(r"\mp \ll \gg \RR \NN \ZZ \CC \QQ \EE \PP \dd \mbf \mbb")
_FONT_MACROS = [
    (r"\mathbf", re.compile(r"\\(?:bm|bf|mb|vec|mat|[bvm])([A-Za-z]+)")),
    (r"\mathbf", re.compile(r"\\([A-Za-z])\1")),
    (r"\mathcal", re.compile(r"\\(?:c|cal|mc)([A-Z])")),
    (r"\mathbb", re.compile(r"\\bb([A-Z])")),
]


def by_its_name(macro: str) -> tuple[str, str] | None:
    """The font and the letter of an undefined macro with a usual name: \\bX, \\vtheta, \\xx, \\cL, \\bbE, \\T."""
    if macro in (r"\T", r"\trans"):
        return r"\mathsf", "T"
    for font, pattern in () if macro in _NO_LETTERS else _FONT_MACROS:
        if (found := pattern.fullmatch(macro)) and (len(name := found[1]) == 1 or f"\\{name}" in LETTERS):
            return font, name if len(name) == 1 else f"\\{name}"
    return None
