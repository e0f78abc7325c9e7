"""What the prose says of a bare letter in words that are not read. It may be an operator, or move with another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Remark, Scope, pattern_of
from derive.reader.outline.letters import chains_of, roles_for, subjects_of
from derive.reader.outline.stating import listed_in
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import INLINE, Trait
from derive.reader.source.document import Formula
from derive.reader.syntax.chains import Side
from derive.reader.syntax.lexeme import Lexeme, split, walk
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter

# These are over the parts of speech before the letter, or after it.
_OBJECT = re.compile("(?:[psPWC]|V(?=d))[dux]*[ANKZ?V]*(?:S[,&]+)*$")
_SUBJECT = re.compile("d[ANK?V]+p[dANK?V]+")  # "the number of steps"
_NAMED = re.compile("[?V][NK]?$")
_STANDS_FOR = re.compile("[Yv]Ss$")  # "we use V for"
_ATTRIBUTE = re.compile("S[^S]*(?:[Wh]d?|N[pd])A*[?NVA]+c?(?:S&[?NV]+)?$")  # "a matrix with trace"
_LIKEWISE = re.compile("&kld[ANK?]{1,2}$")  # "and so does the rate"
_SAID_LAST = re.compile("KS[?VKNe]*[cC]$")  # "the gain of layer l is"
_OWN_CLAUSE = re.compile("(?:[,&]+S)*+(?P<words>(?:,w|,(?=d[AN?]+p|C))?(?:(?!&[dSt]|&?k)[^,;:DR])*)")
_ACTS = re.compile(
    "(?:,w)?(?:p[dANK?V]+?)?[lvm]*(?:V|[cC]?[dv]*f(?![dANK]*S)|[cC][lv]*[?G]|\\?[pP]|(?<=[lvm])\\?)"
)  # "decays", "is recomputed"
_PREDICATE = re.compile(rf"[,.;:，。；{INLINE}]|\b(?:and|then)\b")
_OWNED = re.compile(rf"(?:{Cue.WORKED_OUT.value.pattern})[\w\s]{{0,24}}$", re.IGNORECASE)
_NEXT_CELL = re.compile(":?S")  # with no word between, as in a table of values
_ROW = re.compile("[:SdANK?][^cC]*")  # an entry of a glossary, which has no verb
_IN_A_LIST = re.compile("[SD]&$|S,&?$|[ta]$")  # or brought in by a "let" of its own
_OWN_NOUN = re.compile("[dxuj][A?NKV]{1,3}$|[NK]$")  # "over the data set"
_IN_SIGHT = 20  # formulas in which a letter must not have stood, to be new
_DENSITIES = PROBABILITIES | {r"\pi"}
_ANTECEDENTS = 3
_MARKED = re.compile(r"\\d?dot\{(.*)\}")


def remarked(scope: Scope, context: Context, formulas: Sequence[Formula], number: int) -> Scope:
    """After formula `number` of a section."""
    chains = chains_of(formulas[number], scope)[0]
    sides = [side for chain in chains for side in (*chain.before, *chain.sides) if side]
    found = {name: Remark(scope.now, has_rate=True) for side in sides for name in _with_rates(list(walk(side.lexemes)))}
    found |= {name: Remark(scope.now, has_density=True) for side in sides for name in _with_densities(side)}
    subjects = [side for chain in chains if not formulas[number].display for side in subjects_of(chain)]
    for name in _named_by(subjects, scope):
        if name.indices:
            found |= _on_a_member(scope, name, context, formulas, number)
        elif remark := _remark(scope, name.text, context, formulas, number):
            found[name.text] = remark
    found = {key: own.joined(scope.remarks.get(key)) for key, own in found.items()}
    return replace(scope, remarks={**scope.remarks, **found}) if found else scope


def tied(scope: Scope, name: Tree, letters: frozenset[str], *, acts: bool = False) -> Scope:
    """Where notation that gives the name no formula says that it moves with the letters, or that it `acts`."""
    remark = Remark(scope.now, acts=acts, letters=letters - name.letters, is_notation=True).joined(
        scope.remarks.get(pattern_of(name))
    )
    return replace(scope, remarks={**scope.remarks, pattern_of(name): remark})


def _named_by(subjects: Iterable[Side], scope: Scope) -> Iterator[Tree]:
    """The names that words about a formula are about: those of r, r², (r, s), {r_i} and r_1, …, r_n."""
    for side in (own for own in subjects if 0 < len(own.lexemes) < 4):
        first, *scripts = side.lexemes
        if first.kind == "bracket":
            is_listing = all(own.kind in ("sub", "sup") for own in scripts)
            items = split(first.inside, lambda lexeme: lexeme.is_sign(",")) if is_listing else ()
            yield from _named_by(map(Side, items), scope)
        elif tree := Phrase.of(side, roles_for(scope, [])).tree if scripts else letter(first.text):
            name = tree.parts[0] if tree.kind == "pow" else tree
            yield from [name] * (name.kind == "name")


def _on_a_member(
    scope: Scope, name: Tree, context: Context, formulas: Sequence[Formula], number: int
) -> dict[str, Remark]:
    """Only the letters that words tie it to are kept. It shows its own indices, and so takes none from its source."""
    if not (remark := _remark(scope, name.text, context, formulas, number)):
        return {}
    sources = formulas[max(0, number - _ANTECEDENTS) : number]
    indices = {own.text for source in sources for mark, own in pairwise(source.tokens) if mark.text == "_"}
    return {pattern_of(name): Remark(scope.now, letters=remark.letters - name.letters - indices)}


def _remark(scope: Scope, stem: str, context: Context, formulas: Sequence[Formula], number: int) -> Remark | None:
    frame = context.frame
    clause = _OWN_CLAUSE.match(frame.after)
    assert clause
    words, is_said_last = clause["words"], bool(_SAID_LAST.search(frame.before))
    is_named = is_said_last or bool(
        re.search("[?VfG]|^[cC]", words)
        or _STANDS_FOR.search(f"{frame.before}S{frame.after[:1]}")
        or (is_capital(stem) and _NAMED.search(frame.before))
    )
    reach = max(_reach_of_sources(context), _may_rename(stem, context, formulas, number))
    row = _ROW.fullmatch(frame.after) if not frame.before else _NEXT_CELL.match(frame.after)
    cells = formulas[number + 1 : number + 1 + row[0].count("S")] if row else ()
    if not (is_named or reach or cells):
        return None
    is_subject = bool(_SUBJECT.fullmatch(frame.before)) or not _OBJECT.search(frame.before)
    is_subject |= words.startswith(",")  # "which varies", "the mean of"
    is_subject &= not re.match("[lvcC]*nf", words)
    end = number + 1 + clause[0].count("S")
    objects = formulas[end - words.count("S") : end]
    if re.fullmatch("C?W[^?VGx]*", words) or clause.start("words"):  # it is a condition, or another letter's clause
        is_subject &= not any(_only_mentions(own, stem) for own in objects)
    sources = [*cells] + [*objects] * is_subject + [formulas[number - 1]] * is_said_last
    owners = formulas[max(0, number - reach) : number]
    sources += (own for own in owners if not _is_random(scope, own))  # its mean does not move with its value
    acts = bool(_LIKEWISE.search(frame.before) or (is_subject and _ACTS.match(words)))
    return Remark(scope.now, is_named, acts, letters=frozenset(token.text for own in sources for token in own.tokens))


def _may_rename(stem: str, context: Context, formulas: Sequence[Formula], number: int) -> bool:
    """A new letter may stand for the formula before it, as in "replace e^x by u" and "call the first term u"."""
    before, earlier = context.frame.before, formulas[max(0, number - _IN_SIGHT) : number]
    if not earlier or any(token.text == stem for own in earlier for token in own.tokens):
        return False
    if Cue.PART_OF_A_FORMULA.within(context.lead.rpartition(INLINE)[2]):
        return True
    is_listed = _IN_A_LIST.search(before) and not context.lead.rstrip().endswith("(")
    is_worked_out = "S" in before.replace("D", "S") and _is_expression(earlier[-1])
    return is_worked_out and not (is_listed or _OWN_NOUN.search(before))


def _is_expression(formula: Formula) -> bool:
    """Neither a statement nor a single symbol."""
    lexemes = [own for own in lex(formula.tokens) if own.kind != "sub"]
    return not any(own.is_relation() for own in lexemes) and [own.kind for own in lexemes] != ["name"]


def _only_mentions(formula: Formula, stem: str) -> bool:
    """As "such that X + A is invertible" does X. An equation may fix it in terms of the other letters."""
    typed = {token.text for token in formula.tokens}
    return stem in typed and "=" not in typed


def _reach_of_sources(context: Context) -> int:
    """How many of the formulas before it may be what it is worked out from, as "its norm" and "with trace" are."""
    if Cue.WORKED_OUT.within(_PREDICATE.split(context.sequel)[0]) or _OWNED.search(context.lead):
        return _ANTECEDENTS
    before = context.frame.before  # what has an attribute stands in the same sentence
    return min(_ANTECEDENTS, before.count("S")) if _ATTRIBUTE.search(before) else 0


def _is_random(scope: Scope, formula: Formula) -> bool:
    names = (own for own in listed_in(formula, scope) if own.kind == "name")
    return any(own.text in scope.laws or scope.unread_words(own, Trait.RANDOM) for own in names)


def _with_densities(side: Side) -> Iterator[str]:
    """The θ of a p(θ) that stands alone, as a prior does."""
    if len(side.lexemes) == 2 and side.lexemes[0].text in _DENSITIES and side.lexemes[1].kind == "bracket":
        yield from (own.text for own in side.lexemes[1].inside if len(side.lexemes[1].inside) == 1)


def _with_rates(lexemes: Sequence[Lexeme]) -> Iterator[str]:
    """The letters that are written with a dot, or the small ones with a prime."""
    yield from (marked[1] for lexeme in lexemes if (marked := _MARKED.fullmatch(lexeme.text)))
    yield from (own.text for own, mark in pairwise(lexemes) if mark.is_sign("'") and own.text.islower())
