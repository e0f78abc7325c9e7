"""The rules that a proof can name. Multiplying out and renaming a summed index go without saying."""

from enum import StrEnum


class Law(StrEnum):
    DIFFERENTIATION = "the product and chain rules"
    INVERSE_SLOPE = "the derivative of an inverse"
    DETERMINANT_SLOPE = "Jacobi's formula"
    UNDER_THE_INTEGRAL = "differentiation under the integral"
    IMPLICIT_SLOPE = "implicit differentiation"
    LOGARITHMS = "the laws of exponents and logarithms"
    DETERMINANTS = "the laws of determinants"
    INVERSES = "the laws of inverses"
    ADDITION_THEOREMS = "the addition theorems"
    LINEAR_MEAN = "linearity of expectation"
    NORMAL_MOMENTS = "the moments of a normal law"
    GAUSSIAN_INTEGRAL = "the Gaussian integral"
    EULER_INTEGRAL = "the Gamma and Beta integrals"
    ANTIDERIVATIVE = "an antiderivative"
    SERIES = "the geometric and exponential series"
    LIMITS = "the laws of limits"
    QUADRATIC_OPTIMUM = "the optimum of a quadratic"
    SQUARES = "completing squares"
    TANGENTS = "the tangents of exp and log"
    INDUCTION = "induction"
    CASES = "a split into cases"
