"""What a sentence says of its symbols, and how it leads into each formula.

Only a plain affirmative clause whose words are all known states a fact. From any other clause a trait is a guess, and
its symbols are marked as described in words that are not read. That needs no knowledge of the language.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise, takewhile

from derive.language.statements import SQUARE_QUALITIES, Quality
from derive.reader.prose.lexicon import REGULARITIES, UNREAD_TRAITS, Trait, Word

# The patterns are over the parts of speech of `lexicon`; S is a formula in running text, D a display and Z a size.
_SUBJECTS = re.compile(r"S(?:[,&]+S)*")
_OPEN_LIST = re.compile("[ta][lwdANZ]*(?P<items>(?:S,)+)S,?$")  # "let a > 0, b > 0 and"
_PAIR = re.compile(r"(?<!p)d[AN?]{1,2}(?P<first>S)&d[AN?]{1,2}$")  # "the weight w and the input"
_APPOSITION = re.compile(r"(?:[dZAN?e]|(?<=A)[,&](?=A))*$")
_KNOWN_OPENING = re.compile(r"[ltasikh]*(?:[dZANe]*|d[dZAN?]{1,4})")
_PIECE = re.compile(r"(?P<joint>[,&wh]*)(?P<words>[^,&wh;SDk]*)")
_PREDICATE = re.compile(
    r"[ld]*[cC]*l*(?:[^n]*e(?=[dZAN]*N$))?(?P<denial>n[cC]*)?(?P<phrase>[dZANel]*)(?P<complement>[psf].*)?"
)
_OWNED = re.compile(r"Cp?S(?:[,&]+S)*e[dAN?]*N")  # y 是 x 的函数
_GLOSS = re.compile(";([dlnAN?,&]{1,4});")  # "Q (orthogonal)"
_OF_A_PART = re.compile(r"e[dAN?]*(?:C[dAN?]+|\?p?\??|A)(?:[,;]|$)")  # x 的均值为零
# Words that trail a declaration, and that no formula follows but their own object: "definite, but not I".
_AFTERTHOUGHT = re.compile(r"[^SDk]*?[,;&](?:[lp]*(?:\?|n(?!A+$))[^SDktasicC]*(?:S(?:[,&]+S)*)?|hS\?+)(?:[,;]|$)")
# A word has another sense where its sentence goes on so.
_OTHER_SENSES = {
    Quality.POSITIVE_DEFINITE: re.compile(r"S?pS[&h]S(?![cCd])"),  # the covariance of x and y
    Quality.BINARY: re.compile("S?,?(?:h|pS)"),  # with entries ±1
    Quality.ONE_HOT: re.compile("S?,?hNS"),
}
_SHAPES = frozenset(
    {Trait.SCALAR, Trait.VECTOR, Trait.ROW, Trait.MATRIX, Trait.FUNCTION, Trait.DIFFERENTIABLE, Trait.CONSTANT}
)
_LEAD_BACKWARDS = re.compile(r",?(?:[lwdANZe;]|hl)*(?P<word>.?)")


class Lead(Enum):
    """What the words just before a formula make of it."""

    NONE = auto()
    INTRODUCES = auto()  # let, where
    SUPPOSES = auto()  # suppose, such that
    CASE = auto()  # if, when
    CONCLUDES = auto()  # so, then
    DOUBTS = auto()  # it supposes, but in a clause that is not read whole
    DENIES = auto()  # its clause is negated


_ALL = re.compile(r"\b(?:both|all)\b|[均都皆]")
_PLURAL = re.compile(f"^are|{_ALL.pattern}")
_SATISFIES = re.compile(r"satisf(?:y|ies)$")
_RESPECTIVELY = re.compile(r"resp(?:ectively)?\b|分别|依次")
_GIVEN = re.compile("given|给定", re.IGNORECASE)
_LEADS = {"t": Lead.INTRODUCES, "h": Lead.INTRODUCES, "a": Lead.SUPPOSES, "s": Lead.SUPPOSES, "i": Lead.CASE}


class Count(Enum):
    UNKNOWN = auto()  # be random
    ONE = auto()  # be a matrix
    SEVERAL = auto()  # be matrices
    ALL = auto()  # both be random


@dataclass(frozen=True)
class Mention:
    """The numbers are places of formulas in the text: the one described, its size, and those that it is a mean or a
    function of, or is independent of."""

    subject: int
    trait: Trait | Quality
    is_stated: bool
    negated: bool = False
    size: int | None = None
    others: tuple[int, ...] = ()
    is_past_commas: bool = False  # only commas tie its subject to the last one, and the verb may be singular
    nearest: int | None = None  # the formula of its list that stands next to the words
    count: Count | None = None  # of the things that the words speak of, if they follow the list


def _is_a_part(word: Word) -> bool:
    return word.part == "N" and not {*word.traits} <= _SHAPES | {Trait.RANDOM}


def _is_plainly_said(words: list[Word], sequel: str) -> bool:
    """Whether the words of a phrase have their usual senses, and are all about its subject."""
    telling = [word for word in words if word.traits]
    traits = {trait for word in telling for trait in word.traits}
    # Only a shape follows a noun. In "a constant variance signal" and "X 方差均为 1", it is a part of the thing.
    if Trait.DESCRIBED in traits or any(_is_a_part(a) and not {*b.traits} <= _SHAPES for a, b in pairwise(telling)):
        return False
    if {Quality.BINARY, Trait.CENTRED} <= traits:  # its two values are not 0 and 1
        return False
    is_no_matrix = Trait.MATRIX not in traits and not traits.isdisjoint((Trait.VECTOR, Trait.RANDOM))
    if is_no_matrix and not traits.isdisjoint(SQUARE_QUALITIES):  # it is the law that is symmetric or diagonal
        return False
    return not any(quality in traits and goes_on.match(sequel) for quality, goes_on in _OTHER_SENSES.items())


class Sentence:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.parts = "".join(word.part for word in words)

    @property
    def is_read(self) -> bool:
        return "?" not in self.parts

    def lead(self, at: int) -> Lead:
        """Of the formula that is word number `at`."""
        before = self.parts[:at]
        match = _LEAD_BACKWARDS.match(before[::-1])
        assert match
        word, before = match["word"], before[: len(before) - match.end()]
        clause = re.split("[,;kD]", before)[-1]
        if word == "&" and (opened := re.match(r".*([tasi])(?=.*S)", clause)):
            word, clause = opened[1], clause[: opened.start(1)]
        elif word == "&" and self.parts[at] == "S" and (listed := _OPEN_LIST.search(before)):
            return self.lead(listed.end("items"))
        elif word == "S" and self.parts[at] == "S" and re.search("[ta][lwdANZ]*(S,)*$", before):
            return self.lead(len(before))
        if word in ("s", "i") and re.match(",.*N", match[0]):
            return Lead.NONE  # "For vectors," is a whole clause, which the formula does not complete
        is_drawn = (
            word == "s" and re.search("k[^,;tasiwSD]*S?$", before) and _SATISFIES.match(self.words[len(before)].text)
        )
        if word == "k" or is_drawn:
            return Lead.CONCLUDES
        if word in ("t", "a", "s", "i") and ("n" in clause or (word == "a" and "?" in clause)):
            return Lead.DOUBTS
        return _LEADS.get(word) or (Lead.DENIES if "n" in clause and self.parts[at] == "S" else Lead.NONE)

    def mentions(self) -> Iterator[Mention]:
        is_question = bool(self.words) and self.words[-1].text in "?？"
        is_conditioned = any(_GIVEN.match(word.text) and then.part == "S" for word, then in pairwise(self.words))
        for listed in _SUBJECTS.finditer(self.parts):
            subjects = [at for at in range(*listed.span()) if self.parts[at] == "S"]
            verb = " ".join(word.text for word in self.words[listed.end() : listed.end() + 2])
            is_list = "&" in listed[0] or _PLURAL.search(verb)
            loose = () if is_list else [self.words[at].start for at in subjects[:-1]]
            pair = self.parts[listed.end() :].startswith("C") and _PAIR.search(self.parts, 0, subjects[0])
            sharing = [pair.start("first"), *subjects] if pair else subjects
            first, last = (self.words[at].start for at in (subjects[0], subjects[-1]))
            count = self._count(listed.end())
            earlier = (replace(own, nearest=first) for own in self._before(subjects))
            later = (
                replace(own, is_past_commas=own.subject in loose, nearest=last, count=count)
                for own in self._after(sharing)
            )
            is_dealt_out = self._deals_out(*listed.span())
            for mention in (*earlier, *later):
                is_open = (
                    is_question
                    or (is_dealt_out and mention.trait not in UNREAD_TRAITS)
                    or (is_conditioned and mention.trait is Trait.INDEPENDENT)
                )
                yield replace(mention, is_stated=False) if is_open else mention

    def _deals_out(self, start: int, end: int) -> bool:
        """Whether qualities go to one subject each: "positive and negative, respectively", "a row and a column"."""
        marks = (at for at in range(end, len(self.words)) if _RESPECTIVELY.match(self.words[at].text))
        if (mark := next(marks, None)) is None:
            return end - start > 1 and bool(re.match("[cC]d[AN?]+&d[AN?]+(?!S)", self.parts[end:]))
        is_before = mark - end < 2  # as 分别 is
        return bool(re.search("[AN][,&]+d?[AN?]", self.parts[max(0, start - 5) : None if is_before else mark]))

    def _count(self, at: int) -> Count:
        said = list(takewhile(lambda word: word.part not in ",;kDSpswh", self.words[at:]))
        nouns = [word.text for word in said if word.part in "N?" and word.text.isascii()]
        if _ALL.search(" ".join(word.text for word in said[:2])):
            return Count.ALL
        if any(own[-1] == "s" for own in nouns):
            return Count.SEVERAL
        return Count.ONE if any(word.part == "d" and word.text.isascii() for word in said[:2]) else Count.UNKNOWN

    def _before(self, subjects: list[int]) -> Iterator[Mention]:
        """As in "the symmetric matrices A and B" and "x has mean μ"."""
        end = subjects[0] - (self.parts[subjects[0] - 2 : subjects[0]] == "NC")  # 均值为 μ
        run = _APPOSITION.search(self.parts, max(0, end - 8), end)
        assert run
        start = run.start() + (re.match(r".*(?:e|\?(?=d))|", run[0]) or run).end()
        phrase, clause = self.parts[start:end], re.split("[,;k]", self.parts[:start])[-1]
        is_plural = any(word.part == "N" and word.text[-1] == "s" for word in self.words[start:end])
        listed = subjects
        subjects = subjects if is_plural or self.words[end - 1].text > "\u2e80" else subjects[:1]
        if "?" in phrase or "e" in run[0]:
            yield from self._each(listed if self.words[end - 1].text[-1] == "s" else subjects, Trait.NAMED, True)
        owner = re.match(r".*?(S)[^SD]*[he]", self.parts[:start])
        # In "x, whose logarithm has mean μ", the mean is another thing's.
        between = self.words[owner.end(1) : start] if owner else []
        is_of_another = any(
            one.part == "?" and (two.part in "cC" or two.text in ("has", "have")) for one, two in pairwise(between)
        )
        if owner and is_of_another:
            yield from self._each([owner.start(1)], Trait.DESCRIBED, True)
        owner = None if is_of_another else owner
        owners = (self.words[owner.start(1)].start,) if owner else ()
        yield from self._traits(subjects, range(start, end), "?" not in phrase and "n" not in clause, False, owners)

    def _after(self, subjects: list[int]) -> Iterator[Mention]:
        """As in "A is symmetric and invertible", "b a constant" and "x and y, which are independent"."""
        at = subjects[-1] + 1
        is_part = bool(re.search("p(?:S,)*S&S$", self.parts[:at]))  # "the sum of A and B is"
        if re.match(",?w?c", self.parts[at:]) or (len(subjects) == 2 and "&" not in self.parts[subjects[0] : at]):
            subjects = subjects if self.parts[at : at + 1] == "C" else subjects[-1:]
        clause = re.split("[,;kD]", self.parts[: subjects[0]])[-1]
        opening = re.split("[&w]", clause)[-1]  # `affirming` judges what stands before "that"
        is_plain = bool(_KNOWN_OPENING.fullmatch(opening)) and "n" not in clause and not is_part
        if (owned := _OWNED.match(self.parts, at)) and "n" not in clause:
            others = tuple(word.start for word in self.words[slice(*owned.span())] if word.part == "S")
            is_function = Trait.FUNCTION in self.words[owned.end() - 1].traits
            yield from (
                replace(each, others=others) for each in self._each(subjects, Trait.DEPENDENT, is_plain) if is_function
            )
        is_declared = bool(re.match("l*[cC]", self.parts[at:]) or re.fullmatch("l*[ta][dZAN]*", opening))
        if _OF_A_PART.match(self.parts, at) or (is_declared and _AFTERTHOUGHT.match(self.parts, at)):
            yield from self._each(subjects, Trait.DESCRIBED, True)
        if (gloss := _GLOSS.match(self.parts, at)) and self.words[at].text in "(（":
            is_read = bool(re.fullmatch("d?[AN][AN,&]*", gloss[1]))
            yield from self._traits(subjects[-1:], range(*gloss.span(1)), is_read and "n" not in clause, False)
            yield from () if is_read else self._each(subjects, Trait.DESCRIBED, True)
        is_first, is_had = True, False
        while (piece := _PIECE.match(self.parts, at)) and piece["words"]:
            words, at, following = piece["words"], piece.end(), self.parts[piece.end() : piece.end() + 1]
            places = range(*piece.span("words"))
            parsed = _PREDICATE.fullmatch(words)
            is_had = "h" in piece["joint"] or (is_had and not re.match("l*[cC]", words))
            is_attached = bool(re.search("[wh]", piece["joint"])) or (is_first and not piece["joint"])
            is_attached |= not is_first and piece["joint"].endswith("&") and words == ("f" if following == "S" else "?")
            if not (is_attached or words[0] in "cCnAd" or (parsed and following != "S")):
                return
            if parsed and following == "S" and words[-1] in "pf":
                yield from self._related(subjects, places, is_plain and not parsed["denial"], bool(parsed["denial"]))
            if is_had and following == "S" and words.endswith("Np"):  # with entries in [−1, 1]
                yield from self._each(subjects, Trait.DESCRIBED, True)
            if is_first and words.startswith("pZ"):  # x of shape N × D
                yield from self._traits(subjects, places[:2], "n" not in clause, False)
            if words[0] in "pslaite" and not re.match("l+[cC]", words):
                if piece["joint"].endswith(("w", "h")) and re.match(r"[pl].*\?", words):  # that does not vanish
                    yield from self._each(subjects, Trait.DESCRIBED, True)
                return
            if not parsed and re.match("l*[cC]l*d", words):
                yield from self._each(subjects, Trait.IDENTIFIED, True)
            if following == "S" and not parsed:
                grade = (
                    Trait.NAMED if "h" in piece["joint"] and len(words) == 1 else Trait.DESCRIBED
                )  # with determinant d
                yield from self._each(subjects, grade, True) if is_attached else ()
                return
            if following == "S" and words[-1] in "ANdZ":
                # These words belong to the next symbol, but for the start of "a density over a discrete z".
                if parsed and parsed["complement"] and "n" not in words:
                    said = self._traits(subjects, places[: parsed.end("phrase")], is_plain, False)
                    yield from (own for own in said if own.trait is Trait.LAW)
                return
            complement = parsed["complement"] if parsed else None
            if parsed and (not complement or parsed["phrase"].endswith("N") or complement in ("pZ", "f", "s")):
                places = range(
                    places[0] + parsed.start("phrase"), places[0] + parsed.end("phrase") + 2 * (complement == "pZ")
                )
                is_own = not is_had or self._is_of_the_whole(places)
                yield from self._traits(subjects, places, is_plain and is_own, bool(parsed["denial"]))
                yield from self._each(subjects, self._grade(places, complement or ""), True) if "?" in words else ()
            else:
                is_whole = following == "S" and parsed is not None and parsed["complement"] == "p"
                yield from () if "n" in words or is_whole else self._traits(subjects, places, False, False)
                yield from () if is_whole else self._each(subjects, Trait.DESCRIBED, True)
            is_first = False

    def _grade(self, head: range, complement: str) -> Trait:
        """Of unread words. A vector "of weights" is only named, but not numbers "of opposite signs"."""
        is_shape = any(not _SHAPES.isdisjoint(word.traits) for word in self.words[head.start : head.stop])
        return Trait.DESCRIBED if is_shape and re.search(r"[?A][?AN]|\?[&p]", complement) else Trait.NAMED

    def _is_of_the_whole(self, places: range) -> bool:
        """Of what a thing has. "Full rank" and "positive entries" tell what it is, but "positive variance" does not."""
        words = self.words[places.start : places.stop]
        telling = [word for word in words if word.traits]
        if words and words[-1].text.lower() == "entries":
            return all(word.part == "A" and Quality.DIAGONAL not in word.traits for word in telling)
        return not telling or (len(telling) == 1 and telling[0].part == "A" and telling[0] is words[-1])

    def _related(self, subjects: list[int], places: range, is_stated: bool, negated: bool) -> Iterator[Mention]:
        """ "y depends on x" and "ε is independent of x and z"."""
        listed = _SUBJECTS.match(self.parts, places[-1] + 1)
        assert listed
        others = tuple(word.start for word in self.words[slice(*listed.span())] if word.part == "S")
        # In "x is independent of z, and y is …", the list has run on into the next clause.
        others = others[:1] if re.match("l*[cChf?]", self.parts[listed.end() :]) else others
        is_stated &= _is_plainly_said(self.words[places.start : places.stop], "")
        is_apart = len(places) > 1 and Trait.INDEPENDENT in self.words[places[-2]].traits
        if not negated and (is_apart or self.parts[places[-1]] == "f"):
            trait = Trait.INDEPENDENT if is_apart else Trait.DEPENDENT
            yield from (replace(mention, others=others) for mention in self._each(subjects, trait, is_stated))

    def _traits(
        self, subjects: list[int], places: range, is_stated: bool, negated: bool, owners: tuple[int, ...] = ()
    ) -> Iterator[Mention]:
        words = self.words[places.start : places.stop]
        size = next((word.start for word in words if word.part == "Z"), None)
        traits = [trait for word in words for trait in word.traits]
        is_stated &= _is_plainly_said(words, self.parts[places.stop :])
        if size is not None and not traits:
            traits = [Trait.MATRIX]
        if any(word.text.lower() == "real" for word in words[-1:]):
            traits.append(Trait.SCALAR)
        for trait in traits:
            others = tuple(self.words[at].start for at in subjects) if trait is Trait.INDEPENDENT else owners
            if trait in REGULARITIES:  # each has its own constant, as in "a μ-strongly convex, L-smooth function"
                own = next((a.start for a, b in pairwise(words) if a.part == "Z" and trait in b.traits), None)
            else:
                own = size if REGULARITIES.keys().isdisjoint(traits) else None
            for mention in self._each(subjects, trait, is_stated):
                yield replace(mention, negated=negated, size=own, others=others)

    def _each(self, subjects: list[int], trait: Trait | Quality, is_stated: bool) -> Iterator[Mention]:
        return (Mention(self.words[at].start, trait, is_stated) for at in subjects)
