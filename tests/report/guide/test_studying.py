"""Study mode, search and the language switch, in Chromium and in Firefox, on pages opened as files."""

import pytest

GRADIENT = "#logistic-gradient"


def visible(browser, selector):
    return browser.value(f"[...document.querySelectorAll({selector!r})].filter(each => each.offsetHeight).length")


def lines(browser, result=""):
    return visible(browser, f"{result} .claim .what > .formula")


def top(browser, selector):
    return browser.value(f"document.querySelector({selector!r}).getBoundingClientRect().top")


def test_study_mode_and_its_progress_outlast_reload_and_navigation(browser, guide):
    browser.open((guide / "logistic.html").as_uri())
    everything = lines(browser)
    browser.click("#study")
    browser.click(f"{GRADIENT} .asked .reveal")
    assert (lines(browser), lines(browser, GRADIENT)) == (1, 1)
    browser.reload()
    assert (lines(browser), lines(browser, GRADIENT)) == (1, 1)
    browser.click("[rel=next]")
    assert lines(browser) == 0 and visible(browser, "#newton-step .reveal") == 1
    browser.back()
    assert lines(browser) == 1
    browser.click("#language")
    assert browser.value("document.documentElement.lang") == "zh-Hans" and lines(browser, GRADIENT) == 1
    browser.click("#study")
    browser.back()
    assert browser.value("document.documentElement.lang") == "en" and lines(browser) == everything > 40
    browser.click("#study")
    assert lines(browser) == 1
    browser.click(f"{GRADIENT} .restart")
    assert lines(browser) == 0


def test_nothing_gives_a_hidden_line_away(browser, guide):
    telling = ".headline, aside, figure, .choice, .evidence, .sympy"
    browser.open((guide / "logistic.html").as_uri())
    browser.click("#study")
    assert visible(browser, telling) == 0 and visible(browser, ".lock") == 2
    source = browser.value("document.querySelector('.exercise').dataset.result")
    for result in {GRADIENT, f"#{source}"}:
        browser.click(f"{result} .reveal-all")
    assert visible(browser, f"{GRADIENT} .demo") == 1 and visible(browser, f"#exercise-{source} .choice") >= 3


def test_a_result_that_is_used_can_be_looked_up_and_is_not_spent(browser, guide):
    browser.open((guide / "regularisation.html").as_uri())
    browser.click("#study")
    browser.click("#ridge-solution .asked .reveal")
    browser.click("#ridge-solution .asked .uses a")
    used = "#quadratic-form-gradient"
    assert lines(browser) == lines(browser, used) == 6 and 0 < top(browser, used) < 100
    browser.click(f"{used} .loan a")
    assert lines(browser) == 0


def test_the_switches_are_in_reach_and_keep_the_place(browser, guide):
    line = "#logistic-hessian-line-5"
    browser.open((guide / "logistic.html").as_uri() + line)
    assert 0 <= top(browser, "#study") < 20 and 0 <= top(browser, "#language") < 20
    for language in ("zh-Hans", "en"):
        browser.click("#language")
        assert browser.value("document.documentElement.lang") == language and 40 < top(browser, line) < 90
    browser.click("#study")
    assert 40 < top(browser, "#logistic-hessian") < 90


FIRST_FOUND = {
    "softmax gradient": "multinomial.html#softmax-gradient",
    "LDA": "lda.html",
    "KKT": "hard-margin.html#svm-optimality",
    "正规方程": "least-squares.html#normal-equation",
    "normal equations": "least-squares.html#normal-equation",
    "L2 regularization": "regularisation.html#ridge-solution",
    "softmax的梯度": "multinomial.html#softmax-gradient",
    "松弛互补": "hard-margin.html#svm-optimality",
    "newtons meth": "newton.html",
    "6.8": "logistic.html#logistic-gradient",
    "A 78": "errata.html#a-78",
    "<img src=z onerror=zebra>": None,
    "zebra": None,
}
FIRST = "document.querySelector('#found a')?.getAttribute('href') ?? null"


@pytest.mark.parametrize("folder", ["", pytest.param("zh", marks=pytest.mark.exhaustive)])
def test_search_finds_the_names_that_students_use(browser, guide, folder):
    browser.open((guide / folder / "errata.html").as_uri())
    browser.search("正规方程")
    assert browser.value(FIRST) == FIRST_FOUND["正规方程"]
    typing = "(query.value = {!r}, query.dispatchEvent(new Event('input')), {})"
    assert {words: browser.value(typing.format(words, FIRST)) for words in FIRST_FOUND} == FIRST_FOUND
    assert visible(browser, "[data-outcome=none]") == 1
    browser.value(typing.format("KKT", 0))
    browser.click("#language")
    browser.click("#found a")
    assert 0 < top(browser, "#svm-optimality") < 100
    browser.back()
    assert browser.value(FIRST) == FIRST_FOUND["KKT"]


DEAR_PAGES = [pytest.param(name, marks=pytest.mark.exhaustive) for name in ("zh/formulas.html", "zh/errata.html")]
# A line may break between the pieces of a formula, but never within one.
WRAPPED = """[...document.querySelectorAll('math')].filter(each => {
    const [first, last] = [each.firstChild, each.lastChild].map(part => part.getBoundingClientRect());
    return first.width && last.width && each.children.length > 2 && last.left < first.right - 1;
}).map(each => each.textContent)"""


@pytest.mark.parametrize("name", ["exponential-family.html", *DEAR_PAGES])
def test_formulas_are_typeset_and_fit_a_phone(browser, guide, name):
    with browser.on_a_phone((guide / name).as_uri()):
        clipped = "each.scrollWidth > each.clientWidth + 1"
        assert browser.value("innerWidth") == 360
        assert browser.value(f"[...document.querySelectorAll('.formula')].filter(each => {clipped}).length") == 0
        assert browser.value(WRAPPED) == []
        above, below = (top(browser, f".formula mfrac > :nth-child({part})") for part in (1, 2))
        assert above + 10 < below
