"""Which items of a list the words beside it are about. In "let c > 0 and X be a random variable", only the last."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.reader.meaning.scope import Scope
from derive.reader.outline.letters import chains_of
from derive.reader.prose.context import Text
from derive.reader.prose.grammar import Count, Mention
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.lexeme import walk

# Even a guess at one of these changes how a letter is read.
_LASTING = (Trait.RANDOM, Trait.VECTOR, Trait.MATRIX, Trait.SQUARE, Trait.FUNCTION)


def shares(scope: Scope, text: Text, mention: Mention) -> Iterator[tuple[Chain, Mention]]:
    """Each item in the mention's formula, with what is said of it."""
    own = _items(scope, text, mention.subject)
    beside = own if mention.nearest in (None, mention.subject) else _items(scope, text, mention.nearest or 0)
    nearest = beside[-1 if mention.count else 0] if beside else None
    for item in own:
        is_other = nearest is not None and item is not nearest and mention.count is not Count.ALL
        if nearest and is_other and item.relations and mention.trait is not Trait.INDEPENDENT:
            if mention.count is not Count.ONE:  # else it is a clause of its own
                yield item, mention if _are_alike(item, nearest) else _guessed(mention)
        elif mention.count is Count.ONE and (is_other or item.before):  # they may be "a basis" together
            yield item, replace(mention, is_stated=False)
        else:
            yield item, mention


def _items(scope: Scope, text: Text, place: int) -> list[Chain]:
    """What follows a colon or words is no item, nor is the range in x_i ∈ ℝ, i ∈ S."""
    formula = text.formulas[text.formula_at(place)]
    found = chains_of(formula, scope)[0]
    if len(found) < 2 or any(token.text in (":", r"\colon") for token in formula.tokens):
        return found[:1]
    scripts = (own for side in found[0].sides if side for own in walk(side.lexemes) if own.kind in ("sub", "sup"))
    indices = {own.text for script in scripts for own in walk(script.inside)}
    later = (own for own in found[1:] if not (own.lead or own.after))
    return [found[0], *(own for own in later if own.sides[0] and own.sides[0].spelling not in indices)]


def _are_alike(item: Chain, nearest: Chain) -> bool:
    return item.comparisons == nearest.comparisons and len(item.before) == len(nearest.before)


def _guessed(mention: Mention) -> Mention:
    return replace(mention, trait=Trait.DESCRIBED if mention.trait in _LASTING else mention.trait, is_stated=False)
