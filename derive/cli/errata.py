"""`derive errata`: where the guide's notes are wrong, line by line. Each entry is judged afresh."""

from __future__ import annotations

import argparse

from derive.cli import OK, WRONG, natural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="of the random data (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    from derive.report.guide.listing import by_line
    from derive.report.guide.loading import load_guide
    from derive.report.guide.terminal import Terminal

    guide = load_guide(arguments.seed)
    errata = [guide.judge_erratum(erratum) for chapter in guide.chapters for erratum in chapter.errata]
    remarks = [guide.judge_remark(remark) for chapter in guide.chapters for remark in chapter.remarks]
    listing = by_line([*errata, *remarks])
    Terminal().errata(listing)
    return OK if all(listed.judged.confirmed for listed in listing) else WRONG
