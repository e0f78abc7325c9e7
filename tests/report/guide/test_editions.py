import re
from html import unescape

import pytest

from derive.report.guide.catalogue import CHINESE_CATALOGUE, Catalogue, Message, read_catalogue
from derive.report.guide.messages import update

# Names that Chinese writers leave in Latin letters, as the notes do.
NAMES = {
    "hessian",
    "sigmoid",
    "softmax",
    "logistic",
    "lasso",
    "pocket",
    "multinomial",
    "dirichlet",
    "wishart",
    "fisher",
}
NAMES |= {"loss", "loess", "lowess", "link", "scikit", "learn", "scipy", "sympy", "jupyter", "python", "notebook"}


def english_words(page):
    """Of the text and the labels. Titles in the other language, other names, code and operators are meant to stay."""
    page = re.sub(r"(?s)<(style|script|code|pre|mi|mo)\b.*?</\1>|<!--.*?-->|<a id=\"language\".*?</a>", "", page)
    page = re.sub(r'(?s)<span class="twin".*?</(?:h1|h2|a)>', "", page)
    shown = re.sub(r"<[^>]*>", " ", page) + " ".join(re.findall(r'(?:aria-label|placeholder)="([^"]*)"', page))
    return {word.lower() for word in re.findall("[A-Za-z]{4,}", unescape(shown))} - NAMES


def test_no_english_is_left_on_a_chinese_page(guide):
    pages = {path.name: path.read_text("utf-8") for path in (guide / "zh").glob("*.html") if path.name != "search.html"}
    assert {name: words for name, page in pages.items() if (words := english_words(page))} == {}
    assert all("由模型译自英文版" in page for page in pages.values()) and len(pages) == 18
    assert {"gradient", "proved", "boundary"} <= english_words((guide / "logistic.html").read_text("utf-8"))


def test_both_editions_have_the_same_places(guide):
    for path in guide.glob("*.html"):
        english, chinese = (
            re.findall(r' id="([^"]*)"', each.read_text("utf-8")) for each in (path, guide / "zh" / path.name)
        )
        assert english == chinese, path.name


def test_a_translation_keeps_every_formula_and_blank():
    kept = re.compile(r"\$[^$]+\$|%\(\w+\)s")
    entries = read_catalogue(CHINESE_CATALOGUE).entries
    assert [text for (text, _), chinese in entries.items() if {*kept.findall(text)} != {*kept.findall(chinese)}] == []


@pytest.mark.parametrize(
    ("reason", "chinese"),
    [
        ("It rests on the binomial theorem; 7 random trials agree.", "依据二项式定理；7 次随机试验均相符。"),
        ("The shapes clash: cannot compare a scalar and a row (1×k).", "形状不匹配：标量不能与行向量（1×k）比较。"),
        ("Something new, 100% of it.", "Something new, 100% of it."),
    ],
)
def test_a_reason_is_translated_part_by_part(reason, chinese):
    assert read_catalogue(CHINESE_CATALOGUE).reason(reason) == chinese
    assert Catalogue().reason(reason) == reason


def test_updating_keeps_what_holds_and_trusts_nothing_doubtful(tmp_path):
    path = tmp_path / "zh.po"
    path.write_text('msgid "a"\nmsgstr "甲"\n\nmsgid "old"\nmsgstr "旧"\n\n#, fuzzy\nmsgid "b"\nmsgstr "乙"\n', "utf-8")
    assert update(path, [Message("new"), Message("a"), Message("b")]) == 2
    assert read_catalogue(path).entries == {Message("a"): "甲"}
    assert 'msgid "new"' in path.read_text("utf-8") and "旧" not in path.read_text("utf-8")
