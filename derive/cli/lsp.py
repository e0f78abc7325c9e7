"""`derive lsp`: a language server on standard input and output."""

from __future__ import annotations

import argparse

from derive.cli import OK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors always pass it")


def run(arguments: argparse.Namespace) -> int:
    from derive.editor.server import serve

    serve()
    return OK
