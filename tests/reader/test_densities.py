"""What a stated law or factorisation says of the probabilities and the means in later steps."""

import pytest

from tests.reader.judging import holding, last

MODEL = r"Let $p_\theta(x, z) = p_\theta(x \mid z) p(z)$."
LOG_DENSITY = r"\log p(y@) + c = -\frac{(y - x)^2}{2} + \text{const}"


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (MODEL + r" Then $$\log p_\theta(x) = \log \int p_\theta(x \mid z) p(@) \, dz$$", "z", "x"),
        (r"@ Then $$\log p_\theta(x) = \log \int p_\theta(x \mid z) p(z) \, dz$$", MODEL, "Take $y$."),
        (r"Take $y$. Then $$c \sum_{@} p(s' \mid s, a) + y = c + y$$", "s'", "s"),
        (r"Let $y \mid x \sim N(x, 1)$. Then $$" + LOG_DENSITY + "$$", r" \mid x", ""),
        (r"Let $@$ and $y \sim N(x, 1)$. Then $$" + LOG_DENSITY.replace("@", "") + "$$", "x > 0", r"x \sim N(0, 1)"),
        (r"Let $y \sim N(x, 1)$.@ Then $$" + LOG_DENSITY.replace("@", "") + "$$", "", r" Let $y \sim t_3$."),
        (r"Let $y \sim N(x, 1)$.@ Then $$" + LOG_DENSITY.replace("@", "") + "$$", "", r" Let $q$ be a density."),
        (r"Let $q(z) = N(\mu, \sigma^2)$. Then $$E_q[z^2] = \mu^2 @ \sigma^2$$", "+", "-"),
        (r"Let $q$ be a density. Then $$E_q[f(X)] = \int f(x) @(x) \, dx$$", "q", "p"),
        (
            r"Let $c > 0$. $$E_{a \sim \pi_\theta(\cdot \mid s)}[b(s) f(a)] = b(@) \sum_a \pi_\theta(a \mid s) f(a)$$",
            "s",
            "a",
        ),
        (r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. Then $$E[@] + c = 2 + c$$", "X^2 + Y^2", "(X + Y)^2"),
        (
            r"Let $X$ be a random variable with $\mathrm{Var}(X) = 1$. Then $$@ + c = 4 + c$$",
            r"\mathrm{Var}(2X)",
            "E[4X^2]",
        ),
        (r"Let $K \sim @$. Then $$K \cdot \frac{1}{K} + c = 1 + c$$", "N(0, 1)", r"\mathrm{Poisson}(\lambda)"),
    ],
)
def test_a_law_serves_as_far_as_it_is_stated(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    "sequel", [r"of $U(0, \theta)$", r"whose domain ends at $\theta$", r"that starts from $2\theta$"]
)
def test_a_parameter_may_be_where_the_support_ends(sequel):
    note = r"Let $p_\theta(x)$ be a density @. Then $$E_{p_\theta(x)}[\nabla_\theta \log p_\theta(x)] + c = c$$"
    assert holding(note, r"with parameter $\theta$", sequel) == [True, False]


def test_an_independence_that_is_not_modelled_grounds_no_error():
    note = r"Let $X, Y, Z$ be random variables@. Then $$\mathrm{Cov}(X, Y + Z) = \mathrm{Cov}(X, Z)$$"
    sequels = ("", ", with $X$ independent of $Y$")
    assert [last(note.replace("@", own)).verdict.is_error for own in sequels] == [True, False]


@pytest.mark.parametrize(
    "opening", [r"Let $E[@] = \mu$.", r"Let $@$ have mean $\mu$.", r"Let $\mu$ be the mean of $@$."]
)
def test_the_mean_of_one_variable_is_not_that_of_another(opening):
    assert holding(opening + r" Then $$E[Y] + c = \mu + c$$", "Y", "X") == [True, False]


def test_a_real_number_inside_a_mean_may_be_a_constant():
    note = r"Let $E[Z] = 0$ and let $a@. Then $$E[a^2 + 2aZ] = E[a^2]$$"
    sequels = ("$ be a random variable", r" \in \mathbb{R}$")
    assert [last(note.replace("@", own)).verdict.is_error for own in sequels] == [True, False]


def test_a_formula_for_another_letter_grounds_no_error():
    note = r"Let $@(x) = \prod_{j=1}^3 (x + j)$. Then $$\sum_{i=0}^1 @(i) = \sum_{i=0}^1 (i + 1)(i + 2)(i + 3)$$"
    verdicts = [last(note.replace("@", own)).verdict for own in "fp"]
    assert [(own.holds, own.is_error) for own in verdicts] == [(True, False), (False, False)]


def test_a_moment_after_with_is_a_hypothesis():
    note = r"Let $Y$ be a random variable with $E[Y^2] = 2$. Then $$E[Y^2] + c = @ + c$$"
    assert holding(note, "2", "4") == [True, False]
