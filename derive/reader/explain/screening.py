"""Throw out nearly all the edits of a link by working out only the parts that each one changes."""

from __future__ import annotations

from contextlib import suppress

from derive.language.expr import ShapeError
from derive.reader.compare.bench import Bench, Way
from derive.reader.meaning import claims
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Clash, Retry
from derive.reader.reading import Unreadable
from derive.sieve import sieve

_SET_UP = 150  # the effort of drawing the points
_ONE_LOOK = 12


class Screen:
    """`model` is that of the bench's link in this way, and fails."""

    def __init__(self, bench: Bench, way: Way, model: Model) -> None:
        self._way, self._world = way, model.world.fork(bench.effort)
        self._passes = None
        bench.effort.left -= _SET_UP
        with suppress(Clash, Retry, ShapeError, Unreadable):
            if not isinstance(posed := bench.posed(way), Unreadable):
                claim = claims.claim(self._world, posed[0]).statement
                self._passes = sieve(claim, model.assumptions, bench.seed)

    def look(self, edited: Bench) -> bool | None:
        """None for an edit that needs a model of its own, as one does that sheds new light on the symbols."""
        if self._passes is None:
            return None
        if isinstance(posed := edited.posed(self._way), Unreadable):
            return False
        edited.effort.left -= _ONE_LOOK
        world = self._world.fork(edited.effort)
        try:
            claim = claims.claim(world, posed[0]).statement
        except (Clash, Unreadable):
            return None if world.outdated else False
        except ShapeError as error:
            return None if isinstance(world.blame(error, None), Retry) else False
        except Retry:
            return None
        return None if world.outdated else self._passes(claim)
