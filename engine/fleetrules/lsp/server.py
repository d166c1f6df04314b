"""The language server's handlers: one for each request and notification that an editor sends."""

import contextlib
import functools
import gc
import logging
import os
import signal
from collections import defaultdict
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from lsprotocol import types as t
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from fleetrules import FleetrulesError, RuleError
from fleetrules.editing import occurrences as names
from fleetrules.editing.completion import completions
from fleetrules.editing.document import Document
from fleetrules.editing.glossary import Note
from fleetrules.editing.hover import hover
from fleetrules.editing.project import Project
from fleetrules.editing.tokens import tokens
from fleetrules.language.formatter import formatted
from fleetrules.lsp import conversions
from fleetrules.lsp.files import Files
from fleetrules.lsp.lifecycle import Lifecycle
from fleetrules.lsp.positions import Positions
from fleetrules.lsp.watcher import Report, Watcher
from fleetrules.signals import handling

P = TypeVar("P")
# An analysis makes many objects and little garbage. The usual 700 would slow it by a tenth.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_WATCHED = ("**/*.rules", "**/fleetrules.toml", "**/pyproject.toml")


class Server(LanguageServer):
    """pygls's server, with the editor's open files and the watcher that reports on them."""

    protocol: Lifecycle

    def __init__(self) -> None:
        # Each change brings the whole text, which is short, so no line ending can be miscounted.
        sync = t.TextDocumentSyncKind.Full
        super().__init__("fleetrules", version("fleetrules"), sync, protocol_cls=Lifecycle)
        self._watcher = Watcher(self._show)

    @functools.cached_property
    def files(self) -> Files:
        return Files(self.workspace)

    def can(self, capability: str) -> Any:
        """What the editor says of a capability, such as `workspace.inlay_hint`; else None."""
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def changed(self, uri: str | None = None) -> None:
        self.files = Files(self.workspace, uri)
        self._watcher.changed(self.files.project, self.files.path(uri) if uri else None)

    def stop_watching(self) -> None:
        self._watcher.changed(Project({}))

    def is_foreign(self, uri: str) -> bool:
        return self.files.project.is_foreign(self.files.path(uri))

    def opened(self, uri: str) -> tuple[Document, Positions]:
        """The document at this address. Of a file that is open twice, this buffer then counts."""
        if self.files.uri(self.files.path(uri)) != uri:
            self.changed(uri)
        return self.files.opened(uri)

    def read_anew(self, uri: str) -> Files:
        """A new snapshot, for answers about closed files, which may have changed on disk."""
        return Files(self.workspace, uri)

    def report(self, uri: str) -> Report:
        return self._watcher.report(self.files.project, self.files.path(uri))

    def _show(self, path: Path) -> None:
        files, remarks = self.files, self._watcher.reports[path].remarks
        found = [conversions.diagnostic(remark, files.positions(path), files) for remark in remarks]
        news = t.PublishDiagnosticsParams(files.uri(path), found, files.version(path))
        self.text_document_publish_diagnostics(news)
        if self.can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)


server = Server()


def serve() -> bool:
    """Serve on standard input and output. False if the editor sent `exit` before `shutdown`."""
    # pygls would log each refusal with a traceback.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_bug)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # After a KeyboardInterrupt, pygls would wait for the next line of its input before it ends.
    with handling("SIGINT", signal.SIG_DFL):
        server.start_io(*_private_streams())
    return not server.protocol.has_exited_early


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Takes standard input and output for the protocol alone, so that no worker inherits them.

    A worker could otherwise print into the protocol. On Windows it could also hang while it loads
    a library, as the server is reading the same input: https://github.com/numpy/numpy/issues/24290
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


def _is_a_bug(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def _request(method: str, options: Any = None) -> Callable[[Callable[[P], Any]], Any]:
    """Registers a handler of requests about a file. Another program's file gets no result.

    The library's errors become refusals that the editor shows.
    """

    def register(handler: Callable[[P], Any]) -> Any:
        def answer(params: Any) -> Any:
            if server.is_foreign(params.text_document.uri):
                return None
            try:
                return handler(params)
            except FleetrulesError as error:
                raise JsonRpcException(str(error), t.LSPErrorCodes.RequestFailed) from None

        return server.feature(method, options)(answer)

    return register


@server.feature(t.INITIALIZED)
def _initialized(_: t.InitializedParams) -> None:
    if server.can("workspace.did_change_watched_files.dynamic_registration"):
        watched = t.DidChangeWatchedFilesRegistrationOptions(
            list(map(t.FileSystemWatcher, _WATCHED))
        )
        wish = t.Registration("files", t.WORKSPACE_DID_CHANGE_WATCHED_FILES, watched)
        server.client_register_capability(t.RegistrationParams([wish]))


@server.feature(t.SHUTDOWN)
def _shut_down(_: None) -> None:
    server.stop_watching()


@server.feature(t.TEXT_DOCUMENT_DID_OPEN)
@server.feature(t.TEXT_DOCUMENT_DID_CHANGE)
def _edited(params: t.DidOpenTextDocumentParams | t.DidChangeTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(t.TEXT_DOCUMENT_DID_SAVE)
@server.feature(t.WORKSPACE_DID_CHANGE_WATCHED_FILES)
@server.feature(t.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _changed_on_disk(
    _: t.DidSaveTextDocumentParams
    | t.DidChangeWatchedFilesParams
    | t.DidChangeWorkspaceFoldersParams,
) -> None:
    server.changed()


@server.feature(t.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: t.DidCloseTextDocumentParams) -> None:
    server.changed()
    server.text_document_publish_diagnostics(
        t.PublishDiagnosticsParams(params.text_document.uri, [])
    )


@_request(t.TEXT_DOCUMENT_COMPLETION, t.CompletionOptions(trigger_characters=["."]))
def _completion(params: t.CompletionParams) -> list[t.CompletionItem]:
    document, positions = server.opened(params.text_document.uri)
    found = completions(document, positions.offset(params.position))
    formats = server.can("text_document.completion.completion_item.documentation_format")
    has_snippets = server.can("text_document.completion.completion_item.snippet_support")
    return list(conversions.completion_items(found, positions, formats, has_snippets))


@_request(t.TEXT_DOCUMENT_HOVER)
def _hover(params: t.HoverParams) -> t.Hover | None:
    document, positions = server.opened(params.text_document.uri)
    if not (found := hover(document, positions.offset(params.position))):
        return None
    notes = found.notes
    if document.header and document.header.name.span.start == found.start:
        notes = [*notes, Note(code=server.report(params.text_document.uri).count or "")]
    content = conversions.markup(notes, server.can("text_document.hover.content_format"))
    return t.Hover(content, positions.range(found.start, found.end))


@_request(t.TEXT_DOCUMENT_DEFINITION)
def _definition(params: t.DefinitionParams) -> t.Location | None:
    files = server.read_anew(params.text_document.uri)
    document, positions = files.opened(params.text_document.uri)
    span = names.definition(document, positions.offset(params.position))
    return files.location(names.Occurrence.of(span)) if span else None


@_request(t.TEXT_DOCUMENT_REFERENCES)
def _references(params: t.ReferenceParams) -> list[t.Location]:
    files = server.read_anew(params.text_document.uri)
    document, positions = files.opened(params.text_document.uri)
    found = names.occurrences(files.project, document, positions.offset(params.position))
    if not params.context.include_declaration:
        found = [place for place in found if not names.declares(files.project, place)]
    return list(map(files.location, found))


@_request(t.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: t.PrepareRenameParams) -> t.Range:
    document, positions = server.opened(params.text_document.uri)
    span = names.renamable(document, positions.offset(params.position)).span
    return positions.range(span.start, span.end)


@_request(t.TEXT_DOCUMENT_RENAME)
def _rename(params: t.RenameParams) -> t.WorkspaceEdit:
    files, name = server.read_anew(params.text_document.uri), params.new_name
    document, positions = files.opened(params.text_document.uri)
    changes = defaultdict(list)
    for place in names.renamed(files.project, document, positions.offset(params.position), name):
        location = files.location(place)
        # Any other buffer is a view, such as of an older commit.
        if location.uri.startswith(("file:", "untitled:", params.text_document.uri)):
            changes[location.uri].append(t.TextEdit(location.range, name))
    return t.WorkspaceEdit(dict(changes))


@_request(t.TEXT_DOCUMENT_CODE_ACTION, t.CodeActionOptions([t.CodeActionKind.QuickFix]))
def _quick_fixes(params: t.CodeActionParams) -> list[t.CodeAction]:
    """The fixes for mistakes on the lines of the range, wherever the cursor stands in them."""
    uri, actions = params.text_document.uri, []
    _, positions = server.opened(uri)
    for remark in server.report(uri).remarks:
        line = positions.position(remark.start).line
        if (fix := remark.fix) and params.range.start.line <= line <= params.range.end.line:
            action = t.CodeAction(
                f"Change to `{fix.text}`",
                t.CodeActionKind.QuickFix,
                [conversions.diagnostic(remark, positions, server.files)],
                is_preferred=True,
                edit=t.WorkspaceEdit({uri: [t.TextEdit(positions.range(*fix[:2]), fix.text)]}),
            )
            actions.append(action)
    return actions


@_request(t.TEXT_DOCUMENT_FORMATTING)
def _formatting(params: t.DocumentFormattingParams) -> list[t.TextEdit]:
    """A file with a syntax error is left as it is, and its diagnostics say why."""
    document, positions = server.opened(params.text_document.uri)
    with contextlib.suppress(RuleError):
        if (text := formatted(document.source)) != document.text:
            return [t.TextEdit(positions.range(0, len(document.text)), text)]
    return []


@_request(t.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, conversions.LEGEND)
def _semantic_tokens(params: t.SemanticTokensParams) -> t.SemanticTokens:
    document, positions = server.opened(params.text_document.uri)
    return conversions.semantic_tokens(tokens(document), positions)


@server.feature(t.TEXT_DOCUMENT_INLAY_HINT)
async def _count(params: t.InlayHintParams) -> list[t.InlayHint]:
    """Shows the count of layouts. An editor that cannot be told to ask again waits for it."""
    report = server.report(params.text_document.uri)
    if not report.count:
        return []
    document, positions = server.opened(params.text_document.uri)
    assert document.header
    end = positions.position(document.header.span.end)
    if not params.range.start.line <= end.line <= params.range.end.line:
        return []
    if not server.can("workspace.inlay_hint.refresh_support"):
        await report.is_settled.wait()
    return [t.InlayHint(end, report.count, padding_left=True)] if report.count else []
