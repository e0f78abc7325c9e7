"""Every limit on the witness's work. They count operations, so the same claim meets them on any machine."""

from __future__ import annotations

from dataclasses import dataclass

# A unit of work is one float64 entry computed: a few nanoseconds.
WORK_PER_CALL = 1_000  # the fixed cost of one array operation
WORK_PER_PRECISE_ENTRY = 700  # one mpmath number
AXES_PER_PRICE = 3  # NumPy broadcasts slowly along many short axes: each so many make an entry cost a unit more
WORK_PER_STEP = 50_000  # the fixed cost of one step of a search
WORK_PER_TERM = 4_000  # building one node of a claim, and finding out what kind of claim it is
CLAIM_WORK = 300_000_000  # everything that is done for one claim: about a second. The limits below are parts of it
TRIAL_WORK = 160_000_000  # all the trials of one claim
PROBE_WORK = 40_000_000
CONFIRMATION_WORK = 220_000_000  # all of its suspects, at high precision
RECHECK_WORK = 56_000_000  # the high-precision trials of a claim that has no proof
SEARCH_WORK = 30_000_000  # the hunt for a point that violates an inequality
EDGE_WORK = 6_000_000  # each way of looking at large sizes, far out or at ties
SHRINK_WORK = 40_000_000
DATA_WORK = 20_000_000_000  # one evaluation on the caller's own data

MAX_ENTRIES = 2_000_000  # in one array
MAX_PRECISE_ENTRIES = 40_000
MAX_DATA_ENTRIES = 100_000_000
MAX_SAMPLED_ENTRIES = 20_000  # in all the symbols of one trial
MAX_PROJECTED_ENTRIES = 400  # unknowns moved to meet an equation
MAX_TERMS = 20_000  # nodes in one claim
MAX_BATCH_AXES = 21  # one for the trials and one for each nested binder; NumPy broadcasts at most 32
MAX_DERIVATIVE_ORDER = 9
MAX_RECURRENCE_STEPS = 2_000
MAX_INTEGRAL_DIMENSION = 3
MAX_MOMENT_DEGREE = 24
MAX_UNKNOWNS = 40  # of a root or an optimum
SERIES_TERMS = 80
NEWTON_STEPS = 45
MAX_MAGNITUDE = 10**300  # of a number's binary exponent, and so of the argument of exp

DIGITS = 100
TIE_DIGITS = 390  # before a failure that may rest on two numbers being equal is believed
MAX_DIGITS = 4_000

SIZE_PLANS = 24  # choices of sizes that are tried, at most
PLANS_WANTED = 6  # those at which the claim must have held
TRIALS_PER_PLAN = 12
SLOW_PLANS_WANTED = 4  # where each trial costs a quadrature, a limit or a search
SLOW_TRIALS_PER_PLAN = 4
MAX_INDEX_CHOICES = 256  # values of the free indices and whole numbers, at one choice of sizes
MIN_TRIALS = 8
MIN_INEQUALITY_TRIALS = 100
MAX_SUSPECTS = 12  # in each batch, the float64 failures that are looked at again at high precision
PROJECTION_STEPS = 60
CLIMB_STEPS = 32
SHRINK_SIZE_PLANS = 16
SHRINK_STEPS = 60


class NoValue(Exception):
    """The witness cannot evaluate this. The message completes "It was not evaluated: ..."."""


class OverBudget(NoValue):
    """It could be evaluated, but not within the limits."""


@dataclass(slots=True)
class Budget:
    """`whole` is the budget that this one is a part of, and that pays for its work too."""

    work: int
    entries: int = MAX_ENTRIES
    whole: Budget | None = None

    def part(self, work: int) -> Budget:
        """At most so much of what is left of the whole."""
        return Budget(work, self.entries, self.whole or self)

    @property
    def left(self) -> int:
        return min(self.work, self.whole.work) if self.whole else self.work

    def spend(self, work: int) -> None:
        """Work that is refused is not done, so the whole pays only for what this part had left."""
        whole = self.whole
        if whole is not None:
            whole.work -= work if work <= self.work else max(self.work, 0) + WORK_PER_CALL
        self.work -= work
        if self.work < 0 or (whole is not None and whole.work < 0):
            raise OverBudget("it needs more arithmetic than the work budget allows")
