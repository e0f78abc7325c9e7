"""A definition of a sequence's member by the one before it."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from derive.reader.meaning.scope import Definition
from derive.reader.syntax.tree import Tree, number, over, terms_of


def is_recurrence(definition: Definition) -> bool:
    head, body = definition.head, definition.body.tree
    if head.kind != "name" or len(head.indices) != 1 or body is None or not head.indices[0].letters:
        return False
    return head.text in body.letters and any(name.key == previous_of(head).key for name in body.names)


def counter_and_shift(head: Tree) -> tuple[Tree, int]:
    terms = terms_of(head.indices[0])
    return terms[0], sum(int(term.key) for term in terms[1:] if term.key.removeprefix("-").isdigit())


def with_index(head: Tree, index: Tree) -> Tree:
    lists = (over("list", index), over("list"))
    return replace(head, parts=lists if head.raised else lists[::-1])


@lru_cache(maxsize=256)
def previous_of(head: Tree) -> Tree:
    counter, shift = counter_and_shift(head)
    step = number(shift - 1) if shift > 1 else over("neg", number(1 - shift))
    return with_index(head, counter if shift == 1 else over("add", counter, step))
