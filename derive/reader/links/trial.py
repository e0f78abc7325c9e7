"""Try a link under its usual reading, and then under the others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from derive.judge import Judgement, judge, probe
from derive.language.build import equal, norm
from derive.reader.links import scalars
from derive.reader.meaning import models
from derive.reader.meaning.claims import Link
from derive.reader.meaning.definitions import FOLDED, VALUES
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Clash, Setting
from derive.reader.reading import Alternative, Reading, Standing, Unreadable

MOST_READINGS = 32
_MOST_AT_ONCE = 3


@dataclass
class Trial:
    """`held` is the reading under which the link holds. Failing that, the other fields say what came of the rest."""

    link: Link
    setting: Setting
    seed: int
    held: Model | None = None
    judgement: Judgement | None = None
    doubtful: Model | None = None
    unknown: Model | None = None
    failed: list[Model] = field(default_factory=list)
    cut_short: bool = False  # some reading one fork away from the usual one was not tried
    problem: Clash | Unreadable | None = None  # of the usual reading


def try_link(link: Link, setting: Setting, seed: int, *, confirm: bool = True) -> Trial:
    """Without `confirm`, a reading holds on the quick look alone, and there is no judgement."""
    trial = Trial(link, setting, seed)
    for model in _models(trial):
        is_doubtful = model.reading.doubtful or bool(model.demoted)
        if is_doubtful and trial.doubtful:
            continue
        holds = setting.effort.probe(model.claim, model.assumptions, seed)
        if holds and _says_nothing(model, trial):
            if model.world.knows("lost variable") or model.world.knows("implicit"):
                continue
            is_doubtful = True
        if holds and not is_doubtful:
            model = scalars.owning_up(model, link, seed, trial.doubtful.suspect_scalars if trial.doubtful else ())
            is_doubtful = bool(model.demoted)
        if holds and is_doubtful:
            trial.doubtful = trial.doubtful or model
        elif holds:
            judgement = judge(model.claim, model.assumptions, seed=seed) if confirm else None
            if judgement is None or judgement.verdict.holds:
                trial.held, trial.judgement = model, judgement
                break
            holds = False if judgement.verdict.is_error else None
        if holds is None and not model.reading.doubtful:
            trial.unknown = trial.unknown or model
        elif holds is False and not model.reading.doubtful:
            trial.failed.append(model)
    return trial


def _says_nothing(model: Model, trial: Trial) -> bool:
    """Losing the variable of a derivative, or putting in a root, turns almost any link into 0 = 0."""
    written = [side.tree for side in (trial.link.left, trial.link.right) if side.tree]
    narrowing = {VALUES, *(words for words, _ in trial.link.conditions)}
    is_narrowed = any(alternative.words in narrowing for alternative in model.reading.taken)
    if not (is_narrowed or model.world.knows("lost variable")) or not all(
        tree.letters - {r"\mathbf{0}"} for tree in written
    ):
        return False
    return bool(probe(equal(norm(model.left), 0), model.assumptions, seed=trial.seed))


def _models(trial: Trial) -> Iterator[Model]:
    """The usual reading first, then those that leave it at one fork, at two and at three; doubtful ones last."""
    waiting: list[frozenset[Alternative]] = [frozenset()]
    seen = set(waiting)
    claims = set()
    for _ in range(MOST_READINGS):
        if not waiting:
            return
        if trial.setting.effort.is_spent:
            trial.cut_short = any(len(taken) == 1 for taken in waiting)
            return
        reading = Reading(waiting.pop(0))
        model = _model(trial, reading)
        if model and not reading.taken and Alternative(FOLDED) in reading.offered:
            # What holds whatever the letters stand for is the stronger statement, and the easier proof.
            folded = _model(trial, Reading(frozenset({Alternative(FOLDED)})))
            if folded and probe(folded.claim, folded.assumptions, seed=trial.seed):
                yield folded
        if model and (statement := (model.claim, *model.assumptions)) not in claims:
            claims.add(statement)
            yield model
        elif model:
            continue
        for alternative in reading.offered if len(reading.taken) < _MOST_AT_ONCE and not reading.doubtful else ():
            other = reading.taken | {alternative}
            if other not in seen and (model is None or alternative.standing is not Standing.FALLBACK):
                seen.add(other)
                waiting.append(other)
        waiting.sort(key=lambda taken: len(taken) + 0.5 * any(part.standing is Standing.DOUBTFUL for part in taken))


def _model(trial: Trial, reading: Reading) -> Model | None:
    try:
        return models.model(trial.link, trial.setting, reading, models.MOST_RANKINGS if len(reading.taken) < 2 else 2)
    except (Clash, Unreadable) as problem:
        if not reading.taken:
            trial.problem = problem
        return None
