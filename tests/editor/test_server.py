"""`derive lsp` with pytest-lsp's client, and with Neovim."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from derive.checking import check_text

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
COMMAND = [sys.executable, "-m", "derive", "lsp"]
RIGHT = "Let $a, b \\in \\mathbb{R}$.\f\n\n😀 Then $$(a+b)^2 = a^2 + 2ab + b^2$$\n"
WRONG = RIGHT.replace("+ 2ab", "- 2ab")
in_one_loop = pytest.mark.asyncio(loop_scope="module")


@pytest_lsp.fixture(config=ClientServerConfig(COMMAND, server_env=ENVIRONMENT), scope="module", loop_scope="module")
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(types.ClientCapabilities()))
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, path, text):
        self.client, self.uri, self.version = client, path.as_uri(), 1
        self.id = types.TextDocumentIdentifier(self.uri)
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri, "", 1, text)))

    def type(self, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def shows(self, *severities):
        async with asyncio.timeout(120):
            while [each.severity for each in self.client.diagnostics.get(self.uri, ())] != list(severities):
                await asyncio.sleep(0.01)
        return self.client.diagnostics.get(self.uri)


@in_one_loop
async def test_a_slip_is_marked_explained_mended_and_cleared(client, tmp_path):
    editor = Editor(client, tmp_path / "a.md", WRONG)
    (diagnostic,) = await editor.shows(1)
    (error,) = check_text(WRONG).errors
    # The emoji is two units of UTF-16, which makes up for counting from 0.
    assert diagnostic.range == types.Range(types.Position(2, error.column), types.Position(2, error.end_column))
    assert diagnostic.message == error.message
    hover = await client.text_document_hover_async(types.HoverParams(editor.id, diagnostic.range.start))
    assert "left side = " in hover.contents.value and "Read as: " in hover.contents.value
    assert error.weighed and "For a slip" not in hover.contents.value
    fix, ignore = await client.text_document_code_action_async(
        types.CodeActionParams(editor.id, diagnostic.range, types.CodeActionContext([]))
    )
    assert (fix.title, fix.edit.changes[editor.uri][0].new_text) == ("Change - to +", error.fix)
    assert ignore.edit.changes[editor.uri][0].new_text == "<!-- derive: ignore -->"
    editor.type(RIGHT)
    await editor.shows()
    for count in range(20):
        editor.type(WRONG + "x" * count)
    await editor.shows(1)
    client.text_document_did_close(types.DidCloseTextDocumentParams(editor.id))
    await editor.shows()


@in_one_loop
async def test_a_chapter_is_read_in_its_project_with_what_is_unsaved(client, tmp_path):
    (tmp_path / "main.tex").write_text(r"\documentclass{book}\input{macros}\begin{document}\input{one}\end{document}")
    (tmp_path / "macros.tex").write_text(r"\def\sign{-}")
    (tmp_path / "one.tex").write_text("")
    chapter = Editor(client, tmp_path / "one.tex", RIGHT.replace("+ 2ab", r"\sign 2ab"))
    await chapter.shows(1)
    macros = Editor(client, tmp_path / "macros.tex", r"\def\sign{+}")
    await chapter.shows()
    (tmp_path / "derive.toml").write_text("strict = 1")
    client.text_document_did_save(types.DidSaveTextDocumentParams(macros.id))
    assert "strict must be true or false" in (await chapter.shows(1))[0].message


def test_neovim_applies_a_quick_fix(tmp_path):
    nvim = shutil.which("nvim") or pytest.skip("needs Neovim 0.11 or later on the PATH")
    (tmp_path / "a.md").write_text(WRONG, "utf-8")
    command = [nvim, "--clean", "--headless", "-n", "-l", Path(__file__).with_name("quick_fix.lua"), *COMMAND]
    environment = ENVIRONMENT | {"XDG_STATE_HOME": str(tmp_path)}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=200)
    assert (run.returncode, (tmp_path / "a.md").read_text("utf-8")) == (0, RIGHT), run.stderr
