"""Everything in the guide that needs translating. Run this module to bring the Chinese catalogue up to date."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from babel.messages import extract, pofile
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from derive.derivation import Chapter, Figure, Guide, Quoted, Role, WorkedResult
from derive.language import printing
from derive.language.definitions import Definition
from derive.language.node import Node
from derive.rederiving import Reason
from derive.report.guide import catalogue, listing, names
from derive.report.guide.catalogue import FIGURE, FORMULA, Message
from derive.report.guide.loading import load_guide
from derive.report.templates import TEMPLATES

GUIDE_TEMPLATES = ("guide", "index", "chapter", "formulas", "errata", "search", "parts", "asides", "verdicts")
KEYWORDS = {"_": None, "N_": None, "gettext": None}
WORD = re.compile(r"[a-zA-Z]{3}")


def messages(guide: Guide) -> list[Message]:
    """In the order of reading."""
    found = chain(
        _marked(),
        (Message(reason.value) for reason in Reason),
        *(_of_chapter(guide, chapter) for chapter in guide.chapters),
    )
    return [message for message in dict.fromkeys(found) if message.text]


def _marked() -> Iterator[Message]:
    sources = [("jinja2.ext:babel_extract", TEMPLATES / "html" / f"{name}.html") for name in GUIDE_TEMPLATES]
    sources += [("python", path) for path in sorted(Path(__file__).parent.glob("*.py"))]
    for method, path in sources:
        for _, text, _, _ in extract.extract_from_file(method, path, KEYWORDS, options={"silent": "false"}):
            yield Message(str(text))


def _of_chapter(guide: Guide, chapter: Chapter) -> Iterator[Message]:
    yield from map(Message, [chapter.introduction, *chapter.symbols.values()])
    for result in chapter.results:
        yield from _of_result(guide.work(result.id))
    for erratum in chapter.errata:
        forms = [erratum.printed, erratum.correct]
        yield from map(Message, [erratum.title, *(form for form in forms if isinstance(form, str)), erratum.matters])
        yield from _in_formulas([form for form in forms if not isinstance(form, str | Quoted)])
        yield from _of_trial(guide.judge_erratum(erratum))
    for remark in chapter.remarks:
        yield from map(Message, [remark.title, remark.text])
        yield from _of_trial(guide.judge_remark(remark))
    for demo in chapter.demos:
        yield from map(Message, [demo.title, demo.text, *(each.label for each in demo.run(guide.seed))])
    for figure in chapter.figures:
        yield from [Message(figure.caption), Message(figure.alt), *_labels(figure, guide.seed)]


def _of_result(worked: WorkedResult) -> Iterator[Message]:
    result = worked.result
    yield from map(Message, [result.summary, *result.symbols.values()])
    yield from _in_formulas([*worked.conditions, *([result.problem] if result.problem else [])])
    for step in worked.steps:
        yield from map(Message, [step.reason, step.theorem or ""])
        yield from _in_formulas([step.formula, *step.judgement.conditions])
        if step.role is Role.CLAIM:
            yield from _in_reason(step.judgement.reason)


def _of_trial(judged: listing.Judged) -> Iterator[Message]:
    claims = [] if judged.claim is None else [judged.claim]
    yield from _in_formulas([*claims, *listing.entry_of(judged).assumptions, *listing.definitions(judged)])
    if judged.judgement and not judged.judgement.counterexample:
        yield from _in_reason(judged.judgement.reason)


def _in_reason(reason: str) -> Iterator[Message]:
    return (Message(phrase) for phrase in catalogue.phrases(reason) if WORD.search(phrase))


def _in_formulas(formulas: list[names.Shown]) -> Iterator[Message]:
    trees: list[Node | Definition] = [tree for formula in formulas for tree in names.trees(formula)]
    found = (words for tree in trees for words in catalogue.FORMULA_WORDS.findall(printing.latex(tree)))
    return (Message(words, FORMULA) for words in found)


def _labels(figure: Figure, seed: int) -> Iterator[Message]:
    canvases = [Canvas() for _ in range(figure.panels)]
    figure.draw(seed, *(canvas.add_subplot() for canvas in canvases))
    texts = (label.get_text() for canvas in canvases for label in canvas.findobj(Text))
    return (Message(text, FIGURE) for text in texts if WORD.search(text) and "$" not in text)


def update(path: Path, wanted: list[Message]) -> int:
    """Add what is new, drop what is stale, and say how many entries still lack a translation."""
    with path.open("rb") as file:
        po = pofile.read_po(file)
    known = {Message(str(each.id), each.context): each for each in po if each.id}
    for text, context in known:
        po.delete(text, context)
    for message in wanted:
        old = known.get(message)
        added = po.add(message.text, old.string if old else "", context=message.context)
        added.flags = {"fuzzy"} if old and old.fuzzy else set()  # Babel takes TeX's braces for format fields
    with path.open("wb") as file:
        pofile.write_po(file, po, width=120)
    return sum(each.fuzzy or not each.string for each in po if each.id)


if __name__ == "__main__":
    untranslated = update(catalogue.CHINESE_CATALOGUE, messages(load_guide(0)))
    print(f"{catalogue.CHINESE_CATALOGUE}: {untranslated} entries to translate")
