"""Proofs for all sizes, and the computations that rest on the same normal form."""

from derive.prover.computing import differentiate, simplify
from derive.prover.existence import prove
from derive.prover.families import exponential_family
from derive.prover.outcome import CannotCompute, ExponentialFamily, Proof, Unproved
from derive.prover.solving import solve

__all__ = [
    "CannotCompute",
    "ExponentialFamily",
    "Proof",
    "Unproved",
    "differentiate",
    "exponential_family",
    "prove",
    "simplify",
    "solve",
]
