"""`derive list`: the guide's chapters and results. Nothing is judged."""

from __future__ import annotations

import argparse

from derive.cli import OK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`derive show ID` derives one of them."


def run(arguments: argparse.Namespace) -> int:
    from derive import chapters
    from derive.report.guide.terminal import Terminal

    Terminal().contents(chapters.load())
    return OK
