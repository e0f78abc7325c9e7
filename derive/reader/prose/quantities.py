"""Nouns for things that are real by their nature. A letter that any other noun describes may be something else."""

from __future__ import annotations

import re

from derive.reader.prose.cues import words
from derive.reader.prose.lexicon import INLINE

_NOUN = words(
    """(reward|return|advantage|loss|cost|risk|regret|error|residual|margin|score|logit|weight|bias|rate|prediction|
    target|label|observation|measurement|sample|activation|likelihood|entropy|distance|length|width|height|radius|
    area|volume|time|duration|temperature|price|mass|speed|threshold|tolerance|count|slope|intercept|gap|
    real(?: valued)? (?:sequence|signal|value|datum|data))(e?s)?|points? of the (?:line|plane)""",
    "奖励|回报|损失|代价|误差|残差|间隔|得分|权重|偏置|预测值|观测值|距离|长度|半径|时间|温度|阈值|斜率|截距",
).pattern
_OTHERS = rf"(?:[\s,，、和与]|and\b|{INLINE})*+"
_BEFORE = re.compile(rf"(?:{_NOUN}){_OTHERS}$", re.IGNORECASE)
_AFTER = re.compile(
    rf"{_OTHERS}(?:(?:be|is|are|denotes?)(?:\s[\w-]+){{0,3}}?\s|[均都]?(?:[为是]|表示)\w{{0,6}}?)(?:{_NOUN})"
    rf"(?=\s*(?:[.;:，。；]|$|,\s*(?:and|so|then|{INLINE})|(?:of|for|at|and)\b))",
    re.IGNORECASE,
)
_REACH = 80  # characters


def names_a_real_quantity(text: str, place: int) -> bool:
    """Of the formula at `place`, as in "the reward r" and "r and s are two rewards"."""
    before, after = text[max(0, place - _REACH) : place], text[place + 1 : place + _REACH]
    return bool(_BEFORE.search(before) or _AFTER.match(after))
