"""The prose of a section as sentences, and the words before and after each formula."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from derive.reader.prose.affirming import Frame
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead, Sentence
from derive.reader.prose.lexicon import DISPLAY, INLINE, SIZE, words_in
from derive.reader.prose.narration import draws_a_conclusion, has_unread_rest
from derive.reader.prose.parts import LIMIT, parts_in
from derive.reader.source.document import Formula, Prose

BREAK = "\ue003"  # where an environment, a list item or a labelled paragraph starts or ends
_STRUCTURE = re.compile(
    r"\\(?P<edge>begin|end)\{(?P<name>[^}\n]{1,40})\}|(?P<item>\\item\b|\n[ \t]*(?:(?:[-+*]|\d+[.)])\s|\|))"
    r"|(?:\A|\n)[ \t]{0,8}(?:\*\*?|__?|:::+\s*\{?(?:prf:)?)"
    r"(?P<label>theorem|lemma|proposition|corollary|claim|proof|example|exercise|case"
    r"|定理|引理|证明|例)|\n[ \t]*\n(?=[^\s\-+*\d|])",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"\]\([^)\n]{0,300}\)|https?://\S+|</?\w+[^<>\n]{0,200}>|\\(?:label|cite\w*)\{[^}\n]{0,80}\}"
    r"|&\w{2,8};|\{#[\w:.-]{1,80}\}|\{%[^%\n]{0,200}%\}|\\[a-zA-Z]+|:\w+:|[*_`\[\]{}~\ue000-\ue002\ue004-\ue007]"
)
_SENTENCE_END = re.compile(
    rf"(?<!\b[a-zA-Z])(?<!\b[eE]q)[.!?](?=\s|$)|[。！？{BREAK}]|(?<={DISPLAY})(?=\s*[^\sa-z,，{DISPLAY}])|\n\s*\n"
    rf"|(?<={INLINE})(?=\s+(?:The|This|We|With|For|In|So|Then|Now|Our|To|At)\b|\s+(?:接下来|下面|现在))"  # no full stop
)
_ABOUT_A_PRONOUN = re.compile(rf"(?:\b(?:its?|they|their)\b|它|其(?!中))[^.,;。，；{INLINE}]{{,60}}", re.IGNORECASE)
_SAID_OF_A_PRONOUN = re.compile(rf"(?:\b(?:Its?|They|Their)\b|它)[^.。]{{,60}}{INLINE}")  # "It lies in [0, 1]"
_NUMERAL = re.compile(r"[-+±]?[01]")
_SIZE = re.compile(r"[\w()+']{1,7}×[\w()+']{1,7}")
_SIZE_SUFFIX = re.compile(r"\s*(?:-\s*dim|维|阶|-(?:(?:strongly\sconvex|smooth|lipschitz)\b|强凸|光滑))", re.IGNORECASE)
_ARROWS = (r"\to", r"\rightarrow", "→", r"\downarrow", r"\uparrow")
_ON_A_SET = re.compile(
    rf"(?:(?<=convex)|(?<=smooth)|(?<=tiable)|(?<=schitz)|(?<=nction))\s+on\s+{INLINE}|{INLINE}\s*上的(?=[凸可函])"
)
_WHOLE_SPACE = re.compile(r"(?:\\mathbb\{?R\}?|ℝ)(?:\^(?:\w|\{\w\}))?")
_NO_NAMES = (r"\infty", r"\frac", r"\left", r"\right", r"\pm")
_LONGEST_SENTENCE = 2_000  # characters; the grammar is quadratic in this


@dataclass(frozen=True)
class Context:
    """`lead` is the sentence before a formula, `since` all prose since the last display, `sequel` what follows."""

    lead: str = ""
    since: str = ""
    sequel: str = ""
    heading: str = ""
    mood: Lead = Lead.NONE
    is_inline: bool = False
    is_embedded: bool = False  # it stands inside a sentence that is not read, which may say anything of it
    frame: Frame = field(default_factory=Frame)
    since_symbol: str = ""  # the end of `since`, from its last formula that has a letter

    @property
    def around(self) -> str:
        return f"{self.since} {self.lead} {self.sequel}"

    @property
    def rest_of_sentence(self) -> str:
        return _SENTENCE_END.split(self.sequel)[0] if self.frame.after else ""

    def disowning(self) -> str | None:
        afterwards = _SENTENCE_END.split(self.sequel.lstrip(" \n.,。，"))[0]
        points_back = Cue.POINTS_BACK.within(afterwards[:24]) and not Cue.LEADS_ON.within(afterwards[-12:])
        return Cue.DISOWNS.within(f"{self.heading} {self.lead}") or (
            Cue.DISOWNS.within(afterwards) if points_back else None
        )

    def describes_in_words(self) -> bool:
        """As in "Its columns are orthonormal" or "Rewards never overlap", where no grammar can tell what is meant."""
        if any(word.traits for own in _ABOUT_A_PRONOUN.findall(f"{self.since} {self.lead}") for word in words_in(own)):
            return True
        if any(map(has_unread_rest, _SAID_OF_A_PRONOUN.findall(self.since.removesuffix(self.lead)))):
            return True
        rest = self.since_symbol + "." * self.lead.rstrip().endswith(".")
        between = re.split("[,;.，；。]", rest)[1:-1]  # neither the last symbol's own clause, nor the lead-in
        return any(len(words_in(clause)) > 2 and has_unread_rest(clause) for clause in between)

    def restriction(self) -> str | None:
        """A clause that limits the formula to a case, in words alone."""
        for found in Cue.RESTRICTS.value.finditer(self.lead):
            clause = re.split(r"[,，:：;；]", self.lead[found.start() :])[0]
            if INLINE not in clause and len(clause.strip()) > len(found[0]):
                return " ".join(clause.split())[:60]
        return None


class Text:
    """A stretch of a note as one string, in which each formula is a single character."""

    def __init__(self, blocks: Sequence[Prose | Formula], heading: str = "") -> None:
        self.heading = heading
        self.formulas: list[Formula] = []
        self.places: list[int] = []
        self.edges: list[tuple[str, str]] = []  # for each BREAK: begin, end, item, label or paragraph, and a name
        pieces: list[str] = []
        length = 0
        for block, following in zip(blocks, (*blocks[1:], None), strict=False):
            if isinstance(block, Formula):
                self.formulas.append(block)
                self.places.append(length)
                pieces.append(_stand_in(block, following))
            else:
                pieces.append(_MARKUP.sub(" ", _STRUCTURE.sub(self._edge, block.text.replace(BREAK, " "))))
            length += len(pieces[-1])
        # Blank lines round a display do not end its sentence.
        gaps = rf"(?<!\s)\s++(?={DISPLAY})|(?<={DISPLAY})\s+"
        self.text = re.sub(gaps, _blank, self._without_whole_spaces("".join(pieces)))
        marked = list(self.text)
        for formula, place in zip(self.formulas, self.places, strict=True):
            marked[place] = LIMIT if _is_limit(formula) else marked[place]
        self._marked = "".join(marked)
        ends = (found.end() for found in _SENTENCE_END.finditer(self.text))
        self.ends = sorted({0, *ends, len(self.text)})

    def _without_whole_spaces(self, text: str) -> str:
        """To be convex "on ℝⁿ" is to be convex."""

        def unless_limited(found: re.Match[str]) -> str:
            tokens = self.formulas[self.formula_at(found.start() + found[0].index(INLINE))].tokens
            is_whole = _WHOLE_SPACE.fullmatch("".join(token.text for token in tokens).replace(" ", ""))
            return _blank(found) if is_whole else found[0]

        return _ON_A_SET.sub(unless_limited, text)

    def _edge(self, found: re.Match[str]) -> str:
        kind = found["edge"] or ("item" if found["item"] else "label" if found["label"] else "paragraph")
        self.edges.append((kind, (found["name"] or found["label"] or "").lower()))
        return f" {BREAK} {found['label'] or ''}"

    def formula_at(self, place: int) -> int:
        return bisect_right(self.places, place) - 1

    def formulas_between(self, start: int, end: int) -> range:
        return range(bisect_left(self.places, start), bisect_left(self.places, end))

    def placed(self, start: int, end: int) -> dict[int, Formula]:
        """The formulas of a sentence, by their places in it."""
        return {self.places[at] - start: self.formulas[at] for at in self.formulas_between(start, end)}

    def sentences(self) -> Iterator[tuple[int, int, Sentence]]:
        """Each with its start and its end. One that holds no formula is not worth parsing."""
        for first, last in zip(self.ends, self.ends[1:], strict=False):
            for start in range(first, last, _LONGEST_SENTENCE):
                end = min(last, start + _LONGEST_SENTENCE)
                yield start, end, Sentence(words_in(self.text, start, end) if self.formulas_between(start, end) else [])

    def frames(self, start: int, end: int, lead_in: str = "") -> Iterator[Frame]:
        """One for each formula of a sentence. `lead_in` has the parts of speech that lead into its list."""
        numbers = self.formulas_between(start, end)
        found = list(parts_in(self._marked, start, end)) if numbers else []
        parts, places = "".join(part for _, part in found), [place for place, _ in found]
        for number in numbers:
            place = self.places[number]
            yield Frame.of(lead_in + parts[: bisect_left(places, place)], parts[bisect_right(places, place) :])

    def context(self, number: int, start: int, sentence: Sentence) -> Context:
        place, is_display = self.places[number], self.formulas[number].display
        before = self.text[max(0, place - _LONGEST_SENTENCE) : place]
        since = before.rstrip(f" \n.{DISPLAY}{BREAK}").rpartition(DISPLAY)[2]
        lead = self.text[start:place].rstrip(f" {DISPLAY}").rpartition(DISPLAY)[2]
        if is_display and not lead.strip():
            lead = [" ", *filter(str.strip, _SENTENCE_END.split(since))][-1] + "."
        sequel = self.text[place + 1 : place + 400].lstrip(f" \n.{DISPLAY}{BREAK}" if is_display else "")
        at = next((at for at, word in enumerate(sentence.words) if word.start == place), None)
        mood = Lead.NONE if at is None else sentence.lead(at)
        mood = Lead.CONCLUDES if mood is Lead.NONE and is_display and draws_a_conclusion(lead) else mood
        is_embedded = not is_display and not sentence.is_read and mood is not Lead.CONCLUDES
        found = Context(lead, since, sequel.partition(DISPLAY)[0], self.heading, mood, not is_display, is_embedded)
        return replace(found, since_symbol=self._since_symbol(since, number))

    def _since_symbol(self, since: str, number: int) -> str:
        """An interval or a number names nothing, so words round it are about something before."""
        marks = [at for at, mark in enumerate(since) if mark == INLINE]
        inline = (at for at in range(number - 1, -1, -1) if self.text[self.places[at]] == INLINE)
        for mark, at in zip(reversed(marks), inline, strict=False):
            if any(
                token.text.lstrip("\\").isalpha() and token.text not in _NO_NAMES for token in self.formulas[at].tokens
            ):
                return since[mark + 1 :]
        return ""


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _stand_in(formula: Formula, following: Prose | Formula | None) -> str:
    typed = "".join(token.text for token in formula.tokens[:40]).replace(" ", "")
    typed = typed.replace(r"\times", "×").replace(r"\pm", "±")
    if formula.display:
        return DISPLAY
    if _NUMERAL.fullmatch(typed):
        return typed
    measures = isinstance(following, Prose) and _SIZE_SUFFIX.match(following.text)
    return SIZE if _SIZE.fullmatch(typed) or measures else INLINE


def _is_limit(formula: Formula) -> bool:
    typed = {token.text for token in formula.tokens}
    return not formula.display and not typed.isdisjoint(_ARROWS) and typed.isdisjoint((":", r"\colon", "=", r"\lim"))
