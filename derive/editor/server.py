"""The language server. After an edit it takes a first look at the formula, then checks the open notes whole."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from derive.editor.buffers import Buffer
from derive.editor.checker import Checker
from derive.editor.messages import Messages
from derive.version import VERSION

# In seconds, the pauses in typing that each kind of check waits for.
_BEFORE_FIRST_LOOK = 0.02
_BEFORE_WHOLE_CHECK = 0.3


class _Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("derive", VERSION, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.buffers: dict[str, Buffer] = {}
        self.quick, self.thorough = Checker(), Checker()
        self._work: list[asyncio.Task[None]] = []

    def messages(self, uri: str) -> Messages:
        encoding = self.workspace.position_encoding or "utf-16"
        return Messages(uri, self.buffers[uri], getattr(encoding, "value", encoding))

    def publish(self, uri: str) -> None:
        buffer = self.buffers.get(uri)
        diagnostics = self.messages(uri).diagnostics() if buffer else []
        version = buffer.version if buffer else None
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def check_afresh(self, first: str, is_edit: bool = False) -> None:
        """All work under way is stale. Any open note may depend on the one that changed."""
        for task in self._work:
            task.cancel()
        work: list[Coroutine[Any, Any, None]] = [self._check_all(first, _BEFORE_WHOLE_CHECK * is_edit)]
        work += [self._first_look(first)] if is_edit else []
        self._work = [asyncio.ensure_future(each) for each in work]

    async def _first_look(self, uri: str) -> None:
        await asyncio.sleep(_BEFORE_FIRST_LOOK)
        buffer = self.buffers[uri]
        if buffer.edited:
            note = await self.quick.check(buffer, self.buffers, buffer.edited)
            if buffer.edited and note.steps:  # unless the whole check came first
                buffer.mark(note.steps, is_first_look=True)
                self.publish(uri)

    async def _check_all(self, first: str, pause: float) -> None:
        await asyncio.sleep(pause)
        for uri, buffer in sorted(self.buffers.items(), key=lambda item: item[0] != first):
            note = await self.thorough.check(buffer, self.buffers)
            buffer.failure, buffer.markup, buffer.edited = note.failure, note.document.markup, None
            buffer.mark(note.steps)
            self.publish(uri)


def serve() -> None:
    server = _Server()
    server.quick.warm_up()
    handlers: dict[str, Callable[..., object]] = {
        types.TEXT_DOCUMENT_DID_OPEN: _opened,
        types.TEXT_DOCUMENT_DID_CHANGE: _changed,
        types.TEXT_DOCUMENT_DID_SAVE: _saved,
        types.TEXT_DOCUMENT_DID_CLOSE: _closed,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _changed_on_disk,
        types.TEXT_DOCUMENT_HOVER: _hover,
    }
    for method, handler in handlers.items():
        server.feature(method)(handler)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(_actions)
    try:
        server.start_io()
    finally:
        server.quick.close()
        server.thorough.close()


# pygls passes the server to a handler whose first parameter is called `ls`.
def _opened(ls: _Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    path = to_fs_path(document.uri) if document.uri.startswith("file:") else None
    if path and path.lower().endswith(".ipynb"):  # its JSON has no lines to mark
        return
    name = path or ("untitled.tex" if "tex" in document.language_id.replace("text", "") else "untitled.md")
    ls.buffers[document.uri] = Buffer(name, document.text, document.version, is_on_disk=bool(path))
    ls.check_afresh(document.uri)


def _changed(ls: _Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    if uri in ls.buffers and params.content_changes:
        ls.buffers[uri].change(params.content_changes[-1].text, params.text_document.version)
        ls.publish(uri)
        ls.check_afresh(uri, is_edit=True)


def _saved(ls: _Server, params: types.DidSaveTextDocumentParams) -> None:
    """A check under way is of this very text, and goes on."""
    if buffer := ls.buffers.get(params.text_document.uri):
        buffer.is_saved = True
        if not buffer.edited:
            ls.check_afresh(params.text_document.uri)


def _closed(ls: _Server, params: types.DidCloseTextDocumentParams) -> None:
    if ls.buffers.pop(params.text_document.uri, None):
        ls.publish(params.text_document.uri)
        ls.check_afresh("")


def _changed_on_disk(ls: _Server, params: types.DidChangeWatchedFilesParams) -> None:
    if any(change.uri not in ls.buffers for change in params.changes):
        ls.check_afresh("")


def _hover(ls: _Server, params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    return ls.messages(uri).hover(params.position) if uri in ls.buffers else None


def _actions(ls: _Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    return list(ls.messages(uri).actions(params.range)) if uri in ls.buffers else []
