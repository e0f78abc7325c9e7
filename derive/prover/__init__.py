"""Proofs for all sizes, and the computations that rest on the same normal form."""

from derive.prover.citing import Law
from derive.prover.computing.antiderivatives import by_antiderivatives
from derive.prover.computing.families import exponential_family
from derive.prover.computing.solving import solve
from derive.prover.computing.telescoping import by_telescoping
from derive.prover.computing.workspace import differentiate, simplify
from derive.prover.outcome import CannotCompute, ExponentialFamily, Proof, Unproved
from derive.prover.proving import prove

__all__ = [
    "CannotCompute",
    "ExponentialFamily",
    "Law",
    "Proof",
    "Unproved",
    "by_antiderivatives",
    "by_telescoping",
    "differentiate",
    "exponential_family",
    "prove",
    "simplify",
    "solve",
]
