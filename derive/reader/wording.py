"""A finding's message and its account, in the author's own notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from derive.judge import LIMIT_MAY_JUMP, TIES
from derive.language.printing import text, to_unicode
from derive.language.statements import Quality
from derive.reader.compare.bench import Bench, Way
from derive.reader.compare.ledger import Ledger
from derive.reader.explain.case import Case
from derive.reader.explain.echoes import Echo
from derive.reader.finding import Account, Citation, Weighed
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.world import Clash
from derive.reader.policy import Sign
from derive.reader.prose.lexicon import Trait
from derive.reader.source.document import Document
from derive.reader.syntax.tree import Tree, terms_of

_LATEX = re.compile(r"^(?!`).*(\\|[_^]\{)|^\{\w\}")  # what stands in backticks is quoted as typed
_LONGEST_QUOTE = 60


def plain(words: str) -> str:
    return " ".join(to_unicode(word) if _LATEX.search(word) else word for word in words.split(" "))


def sentence(clause: str) -> str:
    first, _, rest = plain(clause).partition(" ")
    is_word = (
        first.isascii()
        and first.isalpha()
        and (len(first) > 1 or first == "a")
        and first not in ("arg", "max", "min", "argmax", "argmin")
    )
    return f"{first.capitalize() if is_word else first} {rest}".rstrip(". ") + "."


class Wording:
    def __init__(self, document: Document, ledger: Ledger) -> None:
        self._document, self._ledger = document, ledger

    def line(self, origin: Origin) -> str:
        if origin.span is None:
            return "a line of a given file"
        place = self._document.place(origin.span.start)
        return f"line {place.line}" + (f" of cell {place.cell}" if place.cell else "")

    def quote(self, *trees: Tree) -> str:
        def typed(tree: Tree) -> str:
            terms = [
                " ".join(self._document.text[term.start : term.end].split()) or term.key for term in terms_of(tree)
            ]
            whole = " + ".join(terms).replace("+ -", "-")
            return whole if len(whole) <= _LONGEST_QUOTE else whole[: _LONGEST_QUOTE - 1] + "…"

        return " = ".join(map(typed, trees))

    def reliances(self, way: Way, model: Model) -> tuple[str, ...]:
        """The readings, customs and earlier lines that a confirmation names."""
        origins = [known.origin for known in way.equations]
        origins += [known.origin for known in model.world.unfolded if known.origin.span in self._ledger.unconfirmed]
        lines = [
            self.line(origin) + ", which is not itself confirmed" * (origin.span in self._ledger.unconfirmed)
            for origin in origins
        ]
        return tuple(
            dict.fromkeys(map(plain, (*sorted(other.words for other in way.taken), *model.world.customs, *lines)))
        )

    def account(self, way: Way, model: Model | None, signs: Iterable[Sign] = (), *, is_read: bool = True) -> Account:
        weighed = tuple(Weighed(sign.words, sign.weight) for sign in sorted(signs, key=lambda sign: -sign.weight))
        if model is None:
            return Account(weighed=weighed)
        read_as = text(model.claim) if is_read else ""
        for label, tree in model.world.stand_ins.items() if is_read else ():
            read_as = read_as.replace(label, f"⟨{self.quote(tree)}⟩")
        return Account(read_as, tuple(dict.fromkeys(self._facts(way, model))), weighed)

    def _facts(self, way: Way, model: Model) -> Iterator[Citation]:
        world = model.world
        for use in world.uses.values():
            name, said = plain(use.name.key), use.declaration
            if not use.symbol.is_scalar or (said and said.firm):
                shape = f"{name} is {'×'.join(map(text, use.symbol.shape))}"
                yield Citation(shape, "stated", said.origin.span) if said and said.firm else Citation(shape, "guessed")
            traits = said.traits if said else {}
            for trait, origin in traits.items():
                if trait in (Trait.ABOVE_ZERO, Trait.DEFINITE, Trait.MAY_BE_ZERO) and Quality.PROBABILITY not in traits:
                    continue  # they only say how firmly it is positive
                yield Citation(f"{name} {'is ' * isinstance(trait, Trait)}{trait.value}", "stated", origin.span)
        yield from (
            Citation(f"the definition of {plain(known.name.key)}", "stated", known.origin.span)
            for known in world.unfolded
        )
        yield from (Citation("an earlier equation", "stated", known.origin.span) for known in way.equations)
        yield from (Citation(plain(words), "customary") for words in world.customs)

    def why_open(self, case: Case) -> str:
        """What is missing, for a link that is neither confirmed nor an error."""
        bench, closest = case.trial.bench, case.closest
        if Sign.DISOWNED in case.signs:
            return f'The sides differ, but the text says "{bench.chain.context.disowning()}".'
        if Sign.QUOTED in case.signs or Sign.SOLVED_NEXT in case.signs:
            return f"It is no identity. {(Sign.QUOTED if Sign.QUOTED in case.signs else Sign.SOLVED_NEXT).words}"
        if (found := case.trial.judgement) and found.reason in (TIES, LIMIT_MAY_JUMP):
            return found.reason
        if case.premise:
            return f"It holds if {case.premise}, which the note does not state here."
        if sign := next((own for own in (Sign.OUT_OF_RANGE, Sign.WEIGHTS) if own in case.signs), None):
            return sign.words
        if Sign.REVERSED in case.signs:
            return "The inequality fails, and holds the other way round."
        if Sign.NOT_STRICT in case.signs:
            return Sign.NOT_STRICT.words
        if (case.mend and Sign.MENDED in case.signs) or (case.mend and Sign.STRAY_SYMBOL in case.signs):
            return f"It fails as written, and holds with `{' '.join(case.mend.edit.text.split())}`."
        if case.echo and not case.signs.keys().isdisjoint((Sign.DRIFTED, Sign.ODD_ONE_OUT)):
            return self.echo(case.echo)
        if Sign.TURNED in case.signs:
            return f"This inequality is not confirmed. {Sign.TURNED.words}"
        if Sign.FLIPPED in case.signs:
            return f"{self._uses(bench)} Check its sign."
        if closest is None:
            return self._why_unread(case)
        if closest.model.world.unread and Sign.SAME_UNKNOWNS not in case.signs:
            return sentence(closest.model.world.unread[0])
        doubt = next(iter(closest.model.world.doubts), "")
        return self._uses(bench) + (f" {sentence(doubt)}" if doubt else "")

    def echo(self, echo: Echo) -> str:
        where = "the rows nearby have" if echo.count > 1 else "the row before has"
        odd, usual = self.quote(echo.odd), self.quote(echo.usual)
        return f"This row has `{odd}` where {where} `{usual}`, and nothing stated explains it."

    def _uses(self, bench: Bench) -> str:
        change = bench.change
        if change is None or (bench.trees and (change.left, change.right) == bench.trees):
            return "It does not follow from what the note states."
        sign = {"<=": "≤", ">=": "≥"}.get(change.comparison, change.comparison)
        used = f"{self.quote(change.left)} {sign} {self.quote(change.right)}"
        return f"This step uses `{used}`, which the note does not state."

    def _why_unread(self, case: Case) -> str:
        trial = case.trial
        if isinstance(trial.problem, Clash):
            return sentence(f"the shapes do not fit as they are read: {trial.problem}")
        if trial.problem:
            return sentence(str(trial.problem))
        if trial.judgement and not trial.judgement.verdict.is_error:
            return trial.judgement.reason
        if trial.unknown:
            return "It has no value at any point tried: it is undefined there, or a numerical method did not settle."
        return "It could not be compared within the limit on work."
