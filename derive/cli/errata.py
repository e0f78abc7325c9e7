"""`derive errata`: where the guide's notes are wrong. Each printed form is judged afresh."""

from __future__ import annotations

import argparse

from derive.cli import OK, WRONG, natural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="of the random data (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    from derive.report.guide.book import by_importance
    from derive.report.guide.loading import load_guide
    from derive.report.guide.terminal import Terminal

    guide = load_guide(arguments.seed)
    errata = by_importance([guide.judge_erratum(erratum) for chapter in guide.chapters for erratum in chapter.errata])
    Terminal().errata(errata)
    return OK if all(judged.confirmed for judged in errata) else WRONG
