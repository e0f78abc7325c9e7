"""Traces, and gradients with respect to vectors and matrices."""

from derive.derivation import A as notes
from derive.derivation import Chapter, Derivation, Erratum, Quoted, Remark, named
from derive.language.build import (
    at,
    det,
    equal,
    gradient,
    hessian,
    identity,
    index,
    invertible,
    log,
    matrix,
    norm,
    scalar,
    size,
    symmetric,
    total,
    trace,
    vector,
)

m, n, p = size("m"), size("n"), size("p")
i, j, k = index("i", m), index("j", n), index("k", p)
A, B, X = matrix("A", m, n), matrix("B", n, m), matrix("X", m, n)
M = matrix("M", n, n)
x, a = vector("x", n), vector("a", n)

chapter = Chapter(
    "matrix-calculus",
    "Matrix calculus",
    "矩阵微积分",
    "Almost every method in this guide ends with the words 'set the gradient to zero'. This chapter builds the few "
    "tools that let you find a gradient without writing out entries. The gradient of a number $f$ with respect to a "
    "vector or matrix is simply all its partial derivatives, laid out in the shape of that vector or matrix. The trace "
    "is the sum of a square matrix's diagonal. It is useful because factors may be moved round inside it, until the "
    "variable stands where a known rule applies.",
    {
        m: "any size",
        n: "any size",
        p: "any size",
        A: "any matrix; $B$ and $C$ have whatever shapes make the products square",
        A[i, j]: "the entry in row $i$ and column $j$",
        M: "a square matrix",
        trace(M): "the trace: the sum of the diagonal entries",
        x: "a column, as is $a$",
        norm(x): "the Euclidean length of $x$",
        gradient(trace(A * B), A): "a gradient: the partial derivatives by the entries of $A$, laid out like $A$",
    },
    aliases=["matrix derivatives", "矩阵求导"],
)


@chapter.result(
    "trace-transpose",
    "The trace of a transpose, and of a number",
    "迹与转置",
    notes(26, 27),
    covers=["trace-needs-square", "trace-transpose", "trace-scalar"],
    symbols={"a": "any column"},
)
def trace_transpose(d: Derivation) -> None:
    """Two small facts that are used all the time. Both need a square matrix, as only that has a diagonal to add."""
    d.equal(trace(M.T), total(M.T[j, j], j), "Write the trace as the sum of the diagonal.")
    d.then(total(M[j, j], j), "Transposing exchanges row and column, and on the diagonal they are the same.")
    d.then(trace(M), "That is the diagonal of $M$.")
    d.conclude()
    d.equal(
        trace(a.T * x),
        a.T * x,
        r"A number is a $1 \times 1$ matrix, and is its own diagonal. So any number may be wrapped in a trace.",
    )
    d.conclude()


@chapter.result(
    "trace-commute",
    "Two factors commute in a trace",
    "迹的交换性",
    notes(27),
    covers=["trace-commute"],
    symbols={"B": "any matrix"},
)
def trace_commute(d: Derivation) -> None:
    r"""$AB$ is $m \times m$ and $BA$ is $n \times n$. They need not even have the same size, yet their traces agree."""
    d.equal(trace(A * B), total((A * B)[i, i], i), "Write the trace as the sum of the diagonal.")
    d.then(total(total(A[i, j] * B[j, i], j), i), "Each entry is a row of $A$ times a column of $B$.")
    d.then(total(total(B[j, i] * A[i, j], i), j), "The entries are plain numbers: swap them, and swap the two sums.")
    d.then(total((B * A)[j, j], j), "The inner sum is now a row of $B$ times a column of $A$.")
    d.then(trace(B * A), "And that is a diagonal being added up.")


@chapter.result(
    "trace-cyclic",
    "Factors rotate in a trace",
    "迹的循环性",
    notes(27),
    covers=["trace-cyclic"],
    symbols={"B": "any matrix", "C": "any matrix"},
    aliases=["cyclic property of the trace", "trace trick"],
)
def trace_cyclic(d: Derivation) -> None:
    """The last factor may move to the front, as often as you like. The order round the circle never changes."""
    B, C = matrix("B", n, p), matrix("C", p, m)
    d.equal(trace(A * B * C), trace(C * A * B), "Take $AB$ as one factor and $C$ as the other.", uses="trace-commute")
    d.conclude()
    d.then(trace(B * C * A), "Once more, with $CA$ as one factor and $B$ as the other.", uses="trace-commute")


@chapter.result(
    "trace-gradient-linear",
    "The gradient of a linear trace",
    "线性迹函数的梯度",
    notes(26, 27),
    covers=["matrix-gradient", "trace-grad-linear"],
    symbols={"B": "any matrix"},
    aliases=["trace derivative", "迹的导数"],
)
def trace_gradient_linear(d: Derivation) -> None:
    """The matrix version of 'the slope of $ab$ with respect to $a$ is $b$'. We find it one entry at a time."""
    r, s = index("r", m), index("s", n)
    d.equal(
        gradient(trace(A * B), A)[i, j],
        gradient(trace(A * B), A[i, j]),
        "Each entry of a gradient is the partial derivative by the entry in the same place.",
    )
    d.then(gradient(total(total(A[r, s] * B[s, r], s), r), A[i, j]), "Write the trace out in entries.")
    d.then(B[j, i], "Only the term with $r = i$ and $s = j$ contains the variable, and this is its coefficient.")
    slope = d.differentiate(trace(A * B), A, "Put all the entries together.")
    d.compare(slope, B.T, "The indices came out exchanged, which is a transpose.")


@chapter.result(
    "trace-gradient-quadratic",
    "The gradient of a quadratic trace",
    "二次迹函数的梯度",
    notes(27),
    covers=["trace-grad-quadratic"],
    symbols={"B": "any matrix", "C": "any matrix"},
)
def trace_gradient_quadratic(d: Derivation) -> None:
    """$A$ occurs twice, so the product rule applies: vary one copy while a stand-in $Z$ holds the other still."""
    B, C, Z = matrix("B", n, n), matrix("C", m, m), matrix("Z", m, n)
    d.equal(
        gradient(trace(A * B * Z.T * C), A),
        (B * Z.T * C).T,
        "Vary the first copy. Everything after it is one constant factor.",
        uses="trace-gradient-linear",
    )
    d.then(C.T * Z * B.T, "The transpose of a product reverses its order.")
    d.equal(
        gradient(trace(Z * B * A.T * C), A),
        gradient(trace(C.T * A * B.T * Z.T), A),
        "Now vary the second copy. Transpose the whole product, to free $A$ of its transpose.",
        uses="trace-transpose",
    )
    d.then(gradient(trace(A * B.T * Z.T * C.T), A), "Rotate until $A$ comes first.", uses="trace-cyclic")
    d.then(C * Z * B, "The linear rule again.", uses="trace-gradient-linear")
    slope = d.differentiate(trace(A * B * A.T * C), A, "Add the two parts, with $A$ back in place of $Z$.")
    d.compare(slope, C * A * B + C.T * A * B.T, "The same terms, in the usual order.")


@chapter.result(
    "quadratic-form-gradient",
    "Gradients of linear and quadratic forms",
    "线性型与二次型的梯度",
    symbols={"a": "any column"},
    aliases=["derivative of a quadratic form", "二次型求导"],
)
def quadratic_form_gradient(d: Derivation) -> None:
    """The two trace rules for a single column. These are the forms that the later chapters need most."""
    d.equal(gradient(a.T * x, x), gradient(trace(x * a.T), x), "Wrap in a trace, and rotate.", uses="trace-commute")
    d.then(a, "The linear rule.", uses="trace-gradient-linear")
    d.conclude()
    d.equal(gradient(x.T * M * x, x), gradient(trace(x * x.T * M), x), "Wrap and rotate again.", uses="trace-cyclic")
    d.then(M * x + M.T * x, "The quadratic rule, with $A = x$, $B = 1$ and $C = M$.", uses="trace-gradient-quadratic")
    d.conclude()
    with d.supposing(symmetric(M), "In practice the matrix is nearly always symmetric."):
        d.equal(gradient(x.T * M * x, x), 2 * M * x, "The two terms coincide, just as the slope of $cx^2$ is $2cx$.")
        d.equal(
            hessian(x.T * M * x, x), 2 * M, "Differentiate again for the Hessian, the matrix of second derivatives."
        )


@chapter.result(
    "inverse-gradient",
    "The gradient through an inverse",
    "逆矩阵的梯度",
    symbols={"S": "any matrix"},
    aliases=["derivative of a matrix inverse"],
)
def inverse_gradient(d: Derivation) -> None:
    """The matrix version of 'the slope of $1/a$ is $-1/a^2$'. Matrices do not commute, so one inverse goes on each
    side. We need this, and the next rule, to fit a covariance matrix.
    """
    S, V = matrix("S", n, n), matrix("V", n, n)
    d.assume(invertible(M), "The inverse must exist.")
    with d.supposing(invertible(M + V), "Change $M$ by a small matrix $V$."):
        d.equal(
            (M + V).inv() - M.inv(),
            M.inv() * (M - (M + V)) * (M + V).inv(),
            "Put the two inverses over a common denominator, one on each side.",
        )
        d.then(
            -(M.inv() * V * (M + V).inv()), "The bracket is $-V$. For a small $V$, the last factor is nearly $M^{-1}$."
        )
    d.equal(
        -trace(M.inv() * V * M.inv() * S),
        -trace(V * M.inv() * S * M.inv()),
        r"So this is the change in $\operatorname{tr}(M^{-1} S)$, to first order. Rotate until $V$ comes first.",
        uses="trace-cyclic",
    )
    d.equal(
        gradient(trace(M.inv() * S), M),
        -(M.inv() * S * M.inv()).T,
        "The gradient is the transpose of what multiplies $V$.",
        uses="trace-gradient-linear",
    )
    d.conclude()
    d.differentiate(trace(M.inv() * S), M, "Differentiating directly gives the same, with each factor transposed.")


@chapter.result(
    "log-determinant-gradient",
    "The gradient of a log-determinant",
    "对数行列式的梯度",
    aliases=["log det", "Jacobi's formula"],
)
def log_determinant_gradient(d: Derivation) -> None:
    r"""The matrix version of 'the slope of $\log a$ is $1/a$'. We move $M$ a little way $t$ in a direction $V$."""
    t, V = scalar("t"), matrix("V", n, n)
    d.assume(det(M) > 0, "The logarithm needs this.")
    d.assume(invertible(M), "It follows, as the determinant is not 0.")
    Z = d.define(named("Z", M.inv() * V), "The direction, relative to $M$.")()
    near = identity(n) + t * Z
    d.equal(M + t * V, M * near, "Take $M$ out as a factor.")
    d.equal(det(M * near), det(M) * det(near), "The determinant of a product is the product of the determinants.")
    d.equal(
        at(gradient(det(near), t), t, 0),
        trace(Z),
        "Multiply out the diagonal: $t$ comes with each $Z_{jj}$ once. Every other term has $t^2$ as a factor.",
    )
    d.equal(
        at(gradient(log(det(M + t * V)), t), t, 0),
        det(M) * trace(Z) / det(M),
        "The slope of a logarithm is the slope of its argument over the argument.",
    )
    d.then(trace(V * M.inv()), "Cancel, and rotate until $V$ comes first.", uses="trace-commute")
    slope = d.differentiate(
        log(det(M)), M, "The gradient is the transpose of what multiplies $V$.", uses="trace-gradient-linear"
    )
    d.compare(slope, M.inv().T, "Transposing and inverting may be done in either order.")


@chapter.result(
    "gram-matrix",
    "A Gram matrix is never negative",
    "格拉姆矩阵的半正定性",
    symbols={"X": "any matrix"},
    aliases=["positive semidefinite", "PSD"],
)
def gram_matrix(d: Derivation) -> None:
    r"""$X^\top X$ is the matrix version of a square. This is why least squares has a minimum and not a saddle."""
    d.equal(x.T * X.T * X * x, (X * x).T * (X * x), "Group the factors in pairs.")
    d.then(norm(X * x) ** 2, "A vector times itself is its squared length.")
    d.at_least(0, "A square is not negative. It is 0 only if $Xx = 0$: with independent columns, only if $x = 0$.")


@chapter.result(
    "product-cost",
    "The cost of a matrix product",
    "矩阵乘法的计算量",
    notes(37),
    covers=["matmul-cost"],
    symbols={r"N_{\mathrm{mul}}": r"the multiplications in the product of an $m \times n$ and an $n \times p$ matrix"},
    aliases=["matrix multiplication", "time complexity", "时间复杂度"],
)
def product_cost(d: Derivation) -> None:
    r"""Count the work in multiplying an $m \times n$ matrix by an $n \times p$ one. With $m$ samples and $n$ features,
    it follows that forming $X^\top X$ takes $mn^2$ multiplications, and solving a system with it about $n^3/3$ more. A
    gradient step is two products of a matrix and a vector, only $2mn$.
    """
    B = matrix("B", n, p)
    d.equal((A * B)[i, k], total(A[i, j] * B[j, k], j), "One entry takes $n$ multiplications and $n - 1$ additions.")
    additions = d.define(named(r"N_{\mathrm{add}}", total(total(n - 1, k), i)), "The additions, over all entries.")
    d.equal(additions(), m * p * (n - 1), "There are $mp$ entries.")
    products = d.define(named(r"N_{\mathrm{mul}}", total(total(n, k), i)), "The multiplications, likewise.")
    d.equal(products(), m * n * p, "So the work is the product of the three sizes.")


chapter.add(
    Erratum(
        notes(25),
        "typo",
        "A matrix is written as a subset",
        printed=Quoted(r"A \subseteq R^{m \times n}", r"A \in R^{m \times n}"),
        correct=r"$A \in \mathbb{R}^{m \times n}$",
        matters="$A$ is one matrix, a member of the set of all such matrices. The next line takes its entries.",
        result="trace-gradient-linear",
        covers=["matrix-subset-symbol"],
    )
)

chapter.add(
    Remark(
        notes(26),
        "Only a square matrix has a trace",
        r"The notes define the trace just after declaring $A$ to be $m \times n$. Unless $m = n$, the diagonal runs "
        "out of rows or of columns, and the definition has no meaning.",
        result="trace-transpose",
        covers=["trace-needs-square"],
        claim=lambda: equal(trace(A), total(A[j, j], j)),
    )
)

_P, _Q, _R = (matrix(name, n, n) for name in "ABC")
chapter.add(
    Remark(
        notes(27),
        "Rotating is not shuffling",
        "With three factors, exchanging two neighbours changes the order round the circle, and the trace with it.",
        result="trace-cyclic",
        claim=equal(trace(_P * _Q * _R), trace(_Q * _P * _R)),
    )
)
