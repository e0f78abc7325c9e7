"""A law may be named in words, and a family may share moments that are not all given."""

import pytest

from tests.reader.judging import holding, last


@pytest.mark.parametrize(
    ("opening", "step", "true", "false"),
    [
        (r"Let $X$ be normal with mean $\mu$ and variance $\sigma^2$.", r"E[(X - \mu)^4] = @\sigma^4", "3", "2"),
        (r"Let $X$ be Gaussian with mean $0$ and variance $\sigma$.", r"E[X^4] = 3\sigma^@", "2", "4"),
        ("Suppose $X$ has a normal distribution with zero mean and standard deviation $s$.", "E[X^4] = 3s^@", "4", "2"),
        ("Let $X$ and $Y$ be independent standard normals.", "E[(X + Y)^4] = @", "12", "6"),
        (r"Let $X$ be Poisson with mean $\lambda$.", r"E[X^2] = \lambda^2 @ \lambda", "+", "-"),
        ("Let $X$ be a Bernoulli random variable with parameter $p$.", r"\mathrm{Var}(X) = p(1 @ p)", "-", "+"),
        (r"Let $T$ be exponential with rate $\lambda$.", r"E[T^3] = @/\lambda^3", "6", "3"),
        ("Let $T$ be exponentially distributed with mean $m$.", "E[T^2] = @m^2", "2", "3"),
        ("Let $X$ be uniform on $[0, 2]$.", "E[X^2] = @/3", "4", "8"),
        (r"Let $X_1, \dots, X_n$ be i.i.d. with variance $v$.", r"\mathrm{Var}(\sum_{i=1}^n X_i) = @v", "n", "n^2"),
        (r"The random variable $Y$ has mean $\mu$ and variance $v$.", r"E[Y^2] = v @ \mu^2", "+", "-"),
    ],
)
def test_a_law_in_words_proves_a_step_and_refutes_its_twin(opening, step, true, false):
    right, wrong = (last(f"{opening} Then $${step}$$".replace("@", own)).verdict for own in (true, false))
    assert right.holds and wrong.is_error


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        ("Let $X$ be standard normal@. Then $$E[X^4] = 3$$", "", ", truncated to $[0, 1]$"),
        ("Let $X$ be @standard normal. Then $$E[X^4] = 3$$", "", "approximately "),
        ("Let $X$ and $Y$ be @standard normals. Then $$E[(X + Y)^4] = 12$$", "independent ", ""),
        ("Let $X$ be uniform on $@$. Then $$E[X^2] = 1/3$$", "[0, 1]", r"\{0, 1\}"),
        (
            r"Let $X_1, \dots, X_n$ be @ random variables with variance $v$. Then $$E[(\sum_{i=1}^n X_i - nX_1)] = 0$$",
            "i.i.d.",
            "independent",
        ),
        (r"Let $z \sim N(0, 1)$, and let $a_1, a_2$ be @. Then $$E[a_1 a_2 z^2] = a_1 a_2$$", "constants", "random"),
        (r"Let $X$ be random with variance $\sigma^2$. Then $$\sigma^@ = \mathrm{Var}(X)^2 + 0$$", "4", "3"),
        (r"Let $p$ and $q$ be pmfs. Then $$D_{KL}(p \| q) @ 0$$", r"\geq", r"\leq"),
        (r"Let $p, q$ be distributions. Then $$-\sum_x p(x) \ln q(x) = H(p) + D_{KL}(@)$$", r"p \| q", r"q \| p"),
    ],
)
def test_only_what_the_words_say_confirms_a_step(note, true, false):
    assert holding(note, true, false) == [True, False]
