"""Every limit on the prover's work, and the ways in which an attempt ends early.

Work is counted and never timed, so that a claim gets the same answer on every machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

WORK = 120_000  # for one call; a unit is about one atom handled once
LOWERING_TERMS = 4_000  # terms in one form
COMPUTING_WORK = 300_000  # for a derivative or a solution, which is also read back in many ways
TREE_PARTS = 20_000  # nodes of a claim, with its names spelt out
NUMBER_BITS = 20_000
LARGEST_POWER = 64  # of a sum or a matrix, multiplied out
LARGEST_TRIAL_DIVISOR = 1_000
UNROLLED_TERMS = 24  # a sum with so few terms is written out
EXPLICIT_SIZE = 4  # a matrix so small is inverted by cofactors
CONSTANT_SHIFT = 6  # how far Γ(x + c) and sign(i − j + c) are moved towards c = 0
PERMUTED_INDICES = 4  # free indices of a function's argument that are tried in every order
NAMING_BRANCHES = 24
FACTORED_TERMS = 40
FACTORED_DEGREE = 12
FACTORED_VARIABLES = 10
EMBEDDINGS = 24  # of one pattern in one term
MERGED_FUNCTIONS = 6  # whose arguments are compared in pairs
EXPONENTIATED_TERMS = 6
REWRITES = 600  # rounds
CLEARED_INVERSES = 3  # multiplications of one equation by a matrix
SEARCH_INSTANCES = 500
GLANCE_WORK = 4_000  # for an attempt that leaves the assumptions out or the names unopened
TACTIC_WORK = 30_000  # for induction, for cases, or for one way of going term by term
SEARCH_WORK = 15_000
EVIDENCE_WORK = 3_000  # to see that a side condition need not be listed
INEQUALITY_WORK = 15_000
TIDYING_WORK = 25_000  # for one way of writing a result
BOUND_DEPTH = 4  # inequalities added up to decide one sign
BOUND_STEPS = 40
CERTIFICATE_DEPTH = 5  # hypotheses combined
GRAM_SIZE = 6  # vectors in one quadratic form
SQUARINGS = 4  # roots and absolute values taken out of one inequality
LEMMAS = 16  # taken on for one attempt
SPECTRAL_VECTORS = 3  # at which a bound on a matrix is stated
CURVES = 4  # lines along which a second derivative is looked at
SQUARES = 6  # squares completed in one inequality
SQUARE_STEPS = 12
SQUARE_CUTS = 30  # ways to part one term into two halves
CASE_SPLITS = 3  # nested
NESTED_FUNCTIONS = 4  # undone to reach an unknown
VOCABULARY = 60  # sub-expressions of the source that a result may reuse
TIDIED_VARIANTS = 6
TIDIED_TERMS = 48
ANTIDERIVATIVES = 2  # asked for in one claim
INTEGRAND_PARTS = 30  # nodes
SIMPLEX_WORK = 400_000  # entries of the tableau that are changed
TAYLOR_ORDER = 8


class Unsupported(Exception):
    """No sound rule applies. The message is a reason for a student."""


class Contradiction(Unsupported):
    """The assumptions and the claim's own conditions cannot all hold."""


class OutOfWork(Exception):
    """The budget is spent. Unlike `Unsupported`, it ends every further attempt."""


class Budget:
    def __init__(self, work: int = WORK) -> None:
        self.left = work
        self.floor = 0

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.left < self.floor:
            raise OutOfWork

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        """Leave the block quietly if it needs more than this, or is unsupported."""
        outer = self.floor
        self.floor = max(outer, self.left - work)
        try:
            yield
        except Unsupported:
            pass
        except OutOfWork:
            if self.left < outer:
                raise
        finally:
            self.floor = outer
