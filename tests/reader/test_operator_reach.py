"""How far an operator with no brackets of its own reaches. The false twin of each step is right under another reach."""

import pytest

from tests.reader.judging import last


def verdict(note):
    return last(note).verdict


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        (r"2 \max_a (f(a) + r)", r"2 \max_a f(a) + 2r", r"2 \max_a f(a) + r"),
        (r"\gamma \max_a f(a) + r", r"r + \gamma \max_a f(a)", r"\gamma \max_a (f(a) + r)"),
        (r"-\min_a (f(a) + r)", r"-\min_a f(a) - r", r"-\min_a f(a) + r"),
        (r"2 \min_{w_1} (w_1^2 + w_2)", r"2 \min_{w_1} w_1^2 + 2 w_2", r"2 \min_{w_1} w_1^2 + w_2"),
        (r"2 \lim_{n \to \infty} (1/n + c)", r"2 \lim_{n \to \infty} 1/n + 2c", r"2 \lim_{n \to \infty} 1/n + c"),
        (r"\int_0^2 dx \, (x + c)", r"\int_0^2 dx \, x + 2c", r"\int_0^2 dx \, x + c"),
        (r"w - c \frac{d}{dw} w^2 + w", "2w - 2cw", "w - c (2w + 1)"),
        (r"2 \nabla_x x^T x + b", "4x + b", "4x"),
        (r"\frac{d}{dx} x^2 + \frac{d}{dx} x^3", "2x + 3x^2", "2x + 6x"),
        (r"x + \frac{d}{dx} x^2 + x", "4x", "3x + 1"),
        (r"\frac{d}{dx} x^2 + (\frac{d}{dx} x^3)", "2x + 3x^2", "8x"),
        (r"\log 2\sqrt{x}", r"\log 2 + \log \sqrt{x}", r"\sqrt{x} \log 2"),
        (r"\sin 2x", r"2 \sin x \cos x", r"x \sin 2"),
        (r"\log xy", r"\log x + \log y", r"y \log x"),
        (r"\log a \log b", r"(\log b)(\log a)", r"\log(a \log b)"),
        (r"\log a \exp(b)", r"b + \log a", r"b \log a"),
        (r"\min_x x^2 - 2x + 3", "2", "3 - 2x"),
        ("E(X - E[X])^2", r"\mathrm{Var}(X)", "0"),
        ("E(X - m)^2", "E(X^2) - 2m E(X) + m^2", "(E[X] - m)^2"),
        ("E(X - E[X])(Y - E[Y])", r"\mathrm{Cov}(X, Y)", "0"),
        ("E(X - E[X]) Y", r"\mathrm{Cov}(X, Y)", "0"),
        ("E(X - E[X]) E(Y)", "0", r"\mathrm{Cov}(X, Y)"),
        ("E((X + Y)^2)", r"\mathrm{Var}(X + Y) + E(X + Y)^2", "E(X + Y)^2"),
        ("E[(X + Y)^2]", r"\mathrm{Var}(X + Y) + E[X + Y]^2", "E[X + Y]^2"),
        (r"\mathrm{tr}(A)^2", r"\mathrm{tr}(A) \mathrm{tr}(A^T)", r"\mathrm{tr}(A^2)"),
        (r"\log(x)^2", r"(\log x)^2", r"2 \log x"),
        (r"\log(2 \pi)^{n/2}", r"\frac{n}{2} \log(2 \pi)", r"n \log(2 \pi)"),
    ],
)
def test_an_operator_reaches_as_far_as_a_reader_takes_it(left, true, false):
    assert verdict(f"$${left} = {true}$$").holds
    assert not verdict(f"$${left} = {false}$$").holds


def test_a_note_keeps_its_way_of_bracketing_a_mean():
    step = "$$E(X + Y)^2 = (E(X) + E(Y))^2$$"
    assert verdict(f"$$E((X + 1)^2) = E(X^2) + 2 E(X) + 1$$\n\n{step}").holds
    assert not verdict(f"$$E(X + 1)^2 = E(X^2) + 2 E(X) + 1$$\n\n{step}").holds
