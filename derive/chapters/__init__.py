"""The study guide: one module for each topic, which defines `chapter`."""

from importlib import import_module

from derive.derivation import Chapter

TEACHING_ORDER = (
    "matrix_calculus",
    "least_squares",
    "locally_weighted",
    "maximum_likelihood",
    "regularisation",
    "logistic",
    "newton",
    "exponential_family",
    "multinomial",
    "perceptron",
    "lda",
    "gda",
    "pca",
    "hard_margin",
    "soft_margin",
)


def load() -> tuple[Chapter, ...]:
    """Every chapter, with nothing judged yet."""
    return tuple(import_module(f"{__name__}.{name}").chapter for name in TEACHING_ORDER)
