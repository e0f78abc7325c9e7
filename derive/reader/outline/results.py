"""A formula that seemed to define a name, and turns out to be a result once the name's real definition is given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.meaning import definitions
from derive.reader.meaning.scope import Scope
from derive.reader.outline import naming
from derive.reader.outline.roles import Derivation, Role
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead


def stated_before(chain: Derivation, earlier: Sequence[object], scope: Scope) -> Derivation | None:
    """The chain says that it gives the definition, and the earlier one did not."""
    is_defining = Cue.DEFINES.within(chain.context.lead) and chain.comparisons == ["="] and not chain.resumed
    if not (is_defining and chain.head and naming.is_name(chain.head)):
        return None
    found = definitions.find(scope, chain.head)
    for other in earlier if found and not found[1] else ():
        if isinstance(other, Derivation) and found and other.rows and other.rows[-1].span == found[0].origin.span:
            is_offered = other.context.mood in (Lead.NONE, Lead.CONCLUDES) and not Cue.DEFINES.within(
                other.context.lead
            )
            return other if is_offered and other.roles == {1: Role.DEFINITION} and other.comparisons == ["="] else None
    return None


def withdrawn(scope: Scope, result: Derivation) -> Scope:
    span = result.rows[-1].span
    kept = {stem: tuple(own for own in known if own.origin.span != span) for stem, known in scope.definitions.items()}
    return replace(scope, definitions=kept)


def make_claim(result: Derivation, scope: Scope) -> None:
    result.roles[1], result.scopes[1] = Role.CLAIM, scope
    result.context = replace(result.context, mood=Lead.CONCLUDES)
