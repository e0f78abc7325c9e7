"""Points at which one claim fails, kept so that claims much like it can be tried there at almost no cost."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from numeric.budget import PROBE_WORK, TRIALS_PER_PLAN, Budget, NoValue
from numeric.drawing.problem import Problem
from numeric.drawing.sampling import Sampler, generator
from numeric.drawing.sizes import size_plans
from numeric.evaluating.evaluation import arithmetic, truths
from numeric.evaluating.frame import Frame
from numeric.tree import Term

PLANS_TRIED = 3


def failing_points(problem: Problem, seed: int) -> Frame | None:
    """A frame remembers the value of each term, so a claim that differs in one place costs one path of its tree."""
    budget = Budget(PROBE_WORK)
    sampler = Sampler(problem, generator(seed), budget, from_stock=True)
    with arithmetic(), suppress(NoValue):
        for sizes in () if problem.needs_precision else size_plans(problem, budget)[:PLANS_TRIED]:
            points = sampler.draw(sizes, TRIALS_PER_PLAN, 4 * TRIALS_PER_PLAN)
            if points.count and np.isnan(truths(points.frame(budget, problem.tolerance), problem.claim)).all():
                points = sampler.draw_defined(sizes, TRIALS_PER_PLAN)
            if points.count:
                failing = np.flatnonzero(truths(points.frame(budget, problem.tolerance), problem.claim) == 0)
                if len(failing):
                    return points[failing].frame(budget, problem.tolerance)
    return None


def holds_there(frame: Frame, claim: Term) -> bool | None:
    """None if it has no value there. Lost digits can fail a true claim at a point or two, so most of them decide."""
    if not claim.free <= frame.names.keys():
        return None
    frame.run.budget = Budget(PROBE_WORK)
    try:
        with arithmetic():
            holds = truths(frame, claim)
    except NoValue:
        return None
    return bool((holds == 1).sum() > (holds == 0).sum())
