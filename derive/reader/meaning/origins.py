"""Where in a note something was said, and whether it is still in force at another place."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from derive.caching import cached
from derive.reader.prose.affirming import Doubt
from derive.reader.source.document import Span
from derive.reader.syntax.tree import Tree


@dataclass(eq=False)
class Passage:
    """A section, a theorem with its proof, a list item or a sentence.

    One that makes a claim `keeps` its facts to itself. One that makes none only sets up what follows it.
    """

    parent: Passage | None = None
    keeps: bool = False
    is_sentence: bool = False

    @cached
    def lineage(self) -> frozenset[Passage]:
        return frozenset({self}) | (self.parent.lineage if self.parent else frozenset())

    def reaches(self, other: Passage) -> bool:
        return self in other.lineage or (not self.keeps and self.parent is not None and self.parent.reaches(other))


EVERYWHERE = Passage()  # of hints and --given files


SOME, PART, WHERE = "some", "part", "where"
ANY_ARGUMENT = ""  # the letter of an interval that stands alone, as in "f(x) = x on [0, 1]"


@dataclass(frozen=True)
class Restriction:
    """On a letter: it compares so with the limit, has only `SOME` value, or is one `WHERE` the limit is true.

    It may also keep to a `PART` of its values, which the limit selects, or something that is not read.
    """

    letter: str
    comparison: str
    limit: Tree | None = None
    is_case: bool = False  # it follows "for" or "if", and so limits what else the sentence says
    is_presumed: bool = False  # no word says so, and none says otherwise; a new name is then defined for all values


@dataclass(eq=False)
class Utterance:
    """One sentence. Its restrictions often come last in it, so that list grows until it has been read.

    From some later sentence on, the note may have `left` the setting that it spoke of, or `retracted` it. One that
    opens with "in that case" `resumes` the one before it.
    """

    restrictions: list[Restriction] = field(default_factory=list)
    general: set[str] = field(default_factory=set)  # the letters that it speaks of all values of
    members: list[Tree] = field(default_factory=list)  # the names with an index that it declares
    left: Utterance | None = None
    retracted: Utterance | None = None
    resumes: Utterance | None = None
    is_formal: bool = False  # it stands in a theorem's statement, or in a numbered assumption
    is_enclosed: bool = False  # it stands in a theorem or a proof with a marked end
    number: int = field(default_factory=count().__next__)

    def is_past(self, other: Utterance | None) -> bool:
        return other is not None and self.number >= other.number


class Stretch(NamedTuple):
    """A part of a note that no unread clause cuts. It starts after the `words` of one."""

    number: int = 0
    words: str = ""

    def after(self, words: str) -> Stretch:
        return Stretch(self.number + 1, words)


Place = Span | Utterance | None  # in another file, only the sentence tells two formulas apart


@dataclass(frozen=True)
class Origin:
    """Where something was said. `turn` counts the formulas with a claim before it; `span` is None in another file.

    It `is_guess` if the words may not say it at all, and has a `doubt` if other words may limit it or take it back.
    It `is_stipulated` if it only names a new thing, or is the line that the next ones start from.
    What was supposed before turn `since`, or in the places that are `set_aside`, is not in force here.
    """

    passage: Passage = EVERYWHERE
    span: Span | None = None
    turn: int = 0
    is_guess: bool = False
    since: int = 0
    sentence: Utterance | None = None
    doubt: Doubt = Doubt.NONE
    is_stipulated: bool = False
    set_aside: frozenset[Place] = frozenset()
    stretch: Stretch = field(default_factory=Stretch)

    @property
    def restrictions(self) -> list[Restriction]:
        return self.sentence.restrictions if self.sentence else []

    @property
    def general(self) -> Collection[str]:
        return self.sentence.general if self.sentence else ()

    @property
    def place(self) -> Place:
        return self.span or self.sentence

    def shares_sentence(self, now: Origin) -> bool:
        is_same = self.sentence is not None and self.sentence is now.sentence and self.turn == now.turn
        return is_same or self.span == now.span

    def precedes(self, other: Origin) -> bool:
        """Whether it stands in an earlier sentence."""
        return bool(self.sentence and other.sentence and self.sentence.number < other.sentence.number)

    def reaches(self, now: Origin) -> bool:
        return self.passage.reaches(now.passage)

    def is_stated(self, now: Origin) -> bool:
        is_current = self.turn >= now.since or self.passage is EVERYWHERE
        return not self.is_guess and self.reaches(now) and is_current and self.place not in now.set_aside

    def is_affirmed(self, now: Origin) -> bool:
        """Words that are not read leave a fact standing within its own sentence, and a stipulation beyond it."""
        own, here = self.sentence or Utterance(), now.sentence or Utterance()
        if here.is_past(own.retracted):
            return False
        if here.is_past(own.left):
            return self.is_stipulated and not self.doubt
        is_tolerant = self.is_stipulated or own in (here, here.resumes)
        return self.doubt <= (Doubt.UNREAD if is_tolerant else Doubt.NONE)

    def outlasts_words(self, now: Origin) -> bool:
        """No remark takes back a hint, or a theorem's hypothesis within its proof."""
        own, here = self.sentence, now.sentence
        return not (own and here) or self.passage is EVERYWHERE or (own.is_formal and here.is_enclosed)

    def may_be_over(self, now: Origin) -> bool:
        """Whether words since then, which are not read, may have taken it back."""
        return now.stretch.number > self.stretch.number and not self.outlasts_words(now)

    def is_followed_by_words(self, now: Origin) -> bool:
        """Likewise, but not counting the rest of its own clause."""
        return self.may_be_over(now) and now.stretch != self.stretch.after(self.stretch.words)

    def is_close(self, now: Origin, turns: int = 2) -> bool:
        """Whether so few claims lie between that it must still be in the author's mind. It only weighs a failure."""
        return self.reaches(now) and (now.turn - self.turn <= turns or self.passage is EVERYWHERE)
