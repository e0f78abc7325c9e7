"""examples/pca.md is proved from end to end, and a slip in any of its lines is caught there."""

from pathlib import Path

import pytest

from derive.checking import check_text

NOTE = (Path(__file__).parents[2] / "examples" / "pca.md").read_text("utf-8")
# A part of each step as it stands, and with a slip.
SLIPS = [
    (r"= \frac{1}{m} (Xw)^\top", r"= \frac{2}{m} (Xw)^\top"),
    (r"= \frac{1}{m} w^\top X^\top X w", r"= w^\top X^\top X w"),
    (r"&= w^\top C w", r"&= 2 w^\top C w"),
    (r"\le \lambda_{\max}(C)", r"\ge \lambda_{\max}(C)"),
    (r"2 C w - 2 \mu w", r"2 C w - \mu w"),
    (r"(U \Sigma V^\top)^\top U", r"(U \Sigma V)^\top U"),
    (r"V \Sigma U^\top U", r"V^\top \Sigma U^\top U"),
    (r"V \Sigma^2 V^\top.", r"V \Sigma V^\top."),
    (r"V \Sigma^2 V^\top V", r"V \Sigma V^\top V"),
    (r"V \Sigma^2.", r"\Sigma^2 V."),
    (r"\|X\|_2^2", r"\|X\|_2"),
    (r"\sigma_{\max}(\Sigma)^2", r"\sigma_{\max}(\Sigma)"),
    (r"\operatorname{tr}(\Sigma^2)", r"\operatorname{tr}(\Sigma)"),
    (r"(U \Sigma)^\top U \Sigma ", r"(U \Sigma)^\top U "),
    (r"&= \frac{1}{m} \Sigma^2.", r"&= \Sigma^2."),
    (r"- 2 \operatorname{tr}(W^\top X", r"+ 2 \operatorname{tr}(W^\top X"),
    (r"- \|X W\|_F^2", r"+ \|X W\|_F^2"),
    (r"X) - \operatorname{tr}(W", r"X) + \operatorname{tr}(W"),
]


def test_every_step_is_proved():
    verdicts = [step.verdict for step in check_text(NOTE, "pca.md").steps if step.verdict != "given"]
    assert verdicts == ["proved"] * len(SLIPS)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [pytest.param(*slip, marks=[pytest.mark.exhaustive] * bool(at % 10)) for at, slip in enumerate(SLIPS)],
)
def test_a_slip_is_caught_on_its_line(right, wrong):
    assert NOTE.count(right) == 1
    steps = check_text(NOTE.replace(right, wrong), "pca.md").steps
    errors = [step for step in steps if step.severity == "error"]
    assert {NOTE.count("\n", 0, error.span.start) for error in errors} == {NOTE.count("\n", 0, NOTE.index(right))}
