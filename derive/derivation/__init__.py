"""Derivations written in Python, and the study guide that is made of them."""

from derive.derivation.builder import Derivation, DerivationError
from derive.derivation.entries import (
    A,
    B,
    Chapter,
    Demo,
    Erratum,
    Figure,
    Form,
    Measurement,
    Problem,
    Quoted,
    Remark,
    Result,
    Source,
    numbers,
)
from derive.derivation.guide import Agreement, Guide, JudgedErratum, JudgedRemark, RunDemo, WorkedResult
from derive.derivation.steps import Formula, Role, Step, Update, named

__all__ = [
    "A",
    "Agreement",
    "B",
    "Chapter",
    "Demo",
    "Derivation",
    "DerivationError",
    "Erratum",
    "Figure",
    "Form",
    "Formula",
    "Guide",
    "JudgedErratum",
    "JudgedRemark",
    "Measurement",
    "Problem",
    "Quoted",
    "Remark",
    "Result",
    "Role",
    "RunDemo",
    "Source",
    "Step",
    "Update",
    "WorkedResult",
    "named",
    "numbers",
]
