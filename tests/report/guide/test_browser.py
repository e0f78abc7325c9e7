import base64
import io
import re
from contextlib import contextmanager

import pytest
from fontTools.ttLib import TTFont

PHONE = {"width": 360, "height": 740}
CLIPPED = """[...document.querySelectorAll('.formula')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.closest('[id]').id)"""


@contextmanager
def opened(chromium, path, **options):
    page = chromium.new_page(**options)
    try:
        page.goto(path.as_uri())
        yield page
    finally:
        page.close()


@pytest.mark.exhaustive
def test_every_page_opens_offline_and_fits_a_phone(chromium, guide):
    paths = sorted(guide.rglob("*.html"))
    assert len(paths) == 2 * 19
    links, anchors = visit_on_a_phone(chromium, paths)
    assert links - anchors == {path.as_uri() for path in (guide / "sympy").iterdir()}


def test_each_kind_of_page_opens_offline_and_fits_a_phone(chromium, guide):
    names = ["index", "least-squares", "formulas", "errata", "search", "zh/logistic"]
    visit_on_a_phone(chromium, [guide / f"{name}.html" for name in names])


def visit_on_a_phone(chromium, paths):
    """Gives the addresses that the pages link to, and those that they have."""
    complaints, requests, links, anchors = [], [], set(), set()
    with opened(chromium, paths[0], viewport=PHONE) as page:
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        for path in paths:
            page.goto(path.as_uri())
            assert page.evaluate("document.fonts.ready.then(fonts => [...fonts][0].status)") == "loaded"
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path.name
            assert page.evaluate(CLIPPED) == [], path.name
            assert "$" not in page.inner_text("main"), path.name
            ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
            assert len(ids) == len(set(ids)), path.name
            anchors |= {path.as_uri(), *(f"{path.as_uri()}#{id}" for id in ids)}
            links |= set(page.eval_on_selector_all("a", "all => all.map(each => each.href)"))
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri() for path in paths]
    return links, anchors


@pytest.mark.parametrize("javascript", [True, False])
def test_an_exercise_is_worked_by_keyboard(chromium, guide, javascript):
    with opened(chromium, guide / "least-squares.html", java_script_enabled=javascript) as page:
        exercise = page.locator(".exercise").first
        assert "found it" not in exercise.inner_text()
        exercise.locator(".sound summary").first.press("Enter")
        assert "Not this one" in exercise.inner_text() and "found it" not in exercise.inner_text()
        exercise.locator(".slip summary").press("Enter")
        assert "You found it" in exercise.inner_text()
        assert exercise.locator(".counterexample").is_visible()


def test_study_mode_shows_one_line_at_a_time(chromium, guide):
    with opened(chromium, guide / "least-squares.html") as page:
        lines = page.locator("#normal-equation .claim .what > .formula:visible")
        total = lines.count()
        page.get_by_role("button", name="Hide each line").press("Enter")
        page.emulate_media(media="print")
        assert lines.count() == total > 3
        page.emulate_media(media="screen")
        page.locator("#normal-equation .reveal").first.focus()
        for shown in range(total):
            assert lines.count() == shown
            assert page.locator("#normal-equation .opening:visible").text_content().endswith("?")
            page.keyboard.press("Enter")
        assert lines.count() == total and page.locator("#normal-equation .headline").is_visible()
        page.locator("#study").click()
        assert page.locator(".step:visible").count() == page.locator(".step").count()


def test_everything_is_there_without_javascript(chromium, guide):
    with opened(chromium, guide / "least-squares.html", java_script_enabled=False) as page:
        assert page.locator(".step .formula:visible").count() == page.locator(".step").count() > 20
        assert not page.locator("#study").is_visible()
        evidence = page.locator(".evidence").first
        evidence.locator("summary").click()
        assert "proved" in evidence.locator("summary").inner_text() and evidence.locator("p").first.is_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_figures_follow_the_colour_scheme(chromium, guide, scheme):
    with opened(chromium, guide / "least-squares.html", color_scheme=scheme) as page:
        ink = page.evaluate("getComputedStyle(document.body).color")
        letter = page.locator("svg text").first
        assert letter.evaluate("letter => getComputedStyle(letter).fill") == ink
        assert (int(re.findall(r"\d+", ink)[0]) > 128) == (scheme == "dark")


def test_text_stays_text_and_differences_are_marked(chromium, write, tmp_path, hostile):
    assert write("--format", "html") == 0
    with opened(chromium, tmp_path / "squares.html") as page:
        assert page.inner_text("main").count("<script>alert(1)</script>") == 5
        assert page.locator("main script").count() == 0
    with opened(chromium, tmp_path / "errata.html") as page:
        assert page.inner_text(".printed code") == hostile
        assert page.locator("mark").all_text_contents() == ["!", "+", "−"]


def test_the_font_keeps_its_large_brackets_and_its_licence(guide):
    page = (guide / "index.html").read_text(encoding="utf-8")
    font = TTFont(io.BytesIO(base64.b64decode(re.search(r"font/woff;base64,([^)]*)", page)[1])))
    stretchy = font["MATH"].table.MathVariants.VertGlyphCoverage.glyphs
    assert all(font.getBestCmap()[ord(sign)] in stretchy for sign in "([∑√")
    assert "Open Font License" in page and "Open Font License" in font["name"].getDebugName(13)
