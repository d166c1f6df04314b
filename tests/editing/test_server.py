"""The language server as a process, spoken to as Neovim would."""

import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

import fleetrules
from fleetrules import limits
from fleetrules.lsp.conversions import LEGEND
from tests.editing.documents import FOREIGN
from tests.fixtures import ROOT

pytestmark = pytest.mark.asyncio
PATIENCE = 60
POND = "ruleset pond\nboard { width: 3 height: 1 }\nfleet { raft: line 1 }\n"
WHOLE = t.Range(t.Position(0, 0), t.Position(999, 0))


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.texts, self.version = client, folder, {}, 0

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def file(self, name):
        return t.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        self.version += 1
        uri = self.uri(name)
        self.client.diagnostics.pop(uri, None)
        if name in self.texts:
            known = t.VersionedTextDocumentIdentifier(self.version, uri)
            change = t.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(t.DidChangeTextDocumentParams(known, [change]))
        else:
            item = t.TextDocumentItem(uri, "fleetrules", self.version, text)
            self.client.text_document_did_open(t.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def at(self, name, text):
        before = self.texts[name][: self.texts[name].index(text)].split("\n")
        where = t.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        return {"text_document": self.file(name), "position": where}

    async def diagnostics(self, name, count):
        """Once there are so many."""
        async with asyncio.timeout(PATIENCE):
            while len(found := self.client.diagnostics.get(self.uri(name), [0] * 99)) != count:
                await self.client.wait_for_notification(t.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return found

    async def count(self, name):
        hints = await self.client.text_document_inlay_hint_async(
            t.InlayHintParams(self.file(name), WHOLE)
        )
        return [hint.label for hint in hints]

    async def fixes(self, name):
        asked = t.CodeActionParams(self.file(name), WHOLE, t.CodeActionContext([]))
        return await self.client.text_document_code_action_async(asked)

    def edited(self, name, edits):
        lines = [line.encode("utf-16-le") for line in self.texts[name].split("\n")]
        for edit in reversed(edits):
            start, end = edit.range.start, edit.range.end
            head, tail = lines[start.line], lines[end.line]
            new = edit.new_text.encode("utf-16-le")
            lines[start.line : end.line + 1] = [
                head[: 2 * start.character] + new + tail[2 * end.character :]
            ]
        return "\n".join(line.decode("utf-16-le") for line in lines)


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig([sys.executable, "-m", "fleetrules", "lsp"])
)
async def client(lsp_client: pytest_lsp.LanguageClient, tmp_path):
    capabilities = pytest_lsp.client_capabilities("neovim@v0.11.0")
    capabilities.general.position_encodings = [t.PositionEncodingKind.Utf16]
    capabilities.workspace.inlay_hint.refresh_support = False
    await lsp_client.initialize_session(
        t.InitializeParams(capabilities, root_uri=tmp_path.as_uri())
    )
    yield
    await lsp_client.shutdown_session()
    assert (lsp_client.messages, lsp_client._server.returncode) == ([], 0)


@pytest.fixture
def editor(client, tmp_path):
    return Editor(client, tmp_path)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_mistakes_in_an_unfinished_file_and_their_fixes(editor, newline):
    text = POND + '# \f\u2028\nrule a "🚢": count(rafft) > 0\nrule b: all(s.size\n'
    editor.write("pond.rules", text.replace("\n", newline))
    typo, unclosed = await editor.diagnostics("pond.rules", 2)
    assert typo.range.start == editor.at("pond.rules", "rafft")["position"]
    assert "did you mean `raft`?" in typo.message
    assert (unclosed.range.start.line, unclosed.severity) == (5, t.DiagnosticSeverity.Error)
    [fix] = await editor.fixes("pond.rules")
    mended = editor.edited("pond.rules", fix.edit.changes[editor.uri("pond.rules")])
    assert mended == editor.texts["pond.rules"].replace("rafft", "raft")


@pytest.mark.slow
async def test_a_child_follows_its_unsaved_parent(editor):
    editor.write("child.rules", 'ruleset child\nextends "pond.rules"\nrule a: count(raft) == 1\n')
    [missing] = await editor.diagnostics("child.rules", 1)
    assert "there is no file" in missing.message
    editor.write("pond.rules", POND + "rule b: x\nrule c: y")
    first, _ = await editor.diagnostics("child.rules", 2)
    assert first.message.startswith("in pond.rules:4: ")
    assert first.range.start.line == 1
    assert first.related_information[0].location.uri == editor.uri("pond.rules")
    editor.write("pond.rules", POND.replace("3", "5"))
    assert await editor.count("child.rules") == ["5 layouts"]
    editor.client.text_document_did_close(t.DidCloseTextDocumentParams(editor.file("pond.rules")))
    await editor.diagnostics("pond.rules", 0)
    assert await editor.count("child.rules") == []


@pytest.mark.slow
async def test_names_come_from_the_nearest_config(editor, tmp_path):
    (tmp_path / "game/rules").mkdir(parents=True)
    (tmp_path / "game/rules/pond.rules").write_text(POND)
    (tmp_path / "game/fleetrules.toml").write_text('paths = ["rules"]')
    editor.write("game/child.rules", "ruleset child extends pond")
    assert await editor.count("game/child.rules") == ["3 layouts"]
    (tmp_path / "game/fleetrules.toml").write_text("paths = ")
    editor.write("game/child.rules", "ruleset child extends classic")
    [found] = await editor.diagnostics("game/child.rules", 1)
    assert "is not valid TOML" in found.message


@pytest.mark.slow
async def test_lint_findings(editor):
    text = "ruleset t\nextends classic\nparam idle = 1\nfleet { crusier: line 3 }\n"
    editor.write("untitled:Untitled-1", text)
    unused, misspelt = await editor.diagnostics("untitled:Untitled-1", 2)
    assert (unused.code, unused.severity) == ("unused", t.DiagnosticSeverity.Warning)
    assert (misspelt.range.start.character, misspelt.range.end.character) == (8, 15)
    [fix] = await editor.fixes("untitled:Untitled-1")
    assert fix.title == "Change to `cruiser`"


@pytest.mark.slow
async def test_lint_and_the_count_cover_every_player(editor):
    editor.write("a.rules", POND + "rule only_one: goes_first")
    [found] = await editor.diagnostics("a.rules", 1)
    assert (found.code, "player 1" in found.message) == ("impossible", True)
    [count] = await editor.count("a.rules")
    assert count == "player 0: 3 layouts; player 1: 0 layouts: impossible"


@pytest.mark.slow
async def test_a_long_count_holds_nothing_up_and_is_never_shown_for_other_rules(editor):
    editor.write("a.rules", (ROOT / "benchmarks/hard/atlantic.rules").read_text())
    counting = asyncio.create_task(editor.count("a.rules"))
    hover = await editor.client.text_document_hover_async(
        t.HoverParams(**editor.at("a.rules", "atlantic"))
    )
    assert "counting layouts" in hover.contents.value
    assert not counting.done()
    editor.write("a.rules", POND + "rule never: false")
    assert await counting == []
    assert await editor.count("a.rules") == ["0 layouts: impossible"]


async def test_completion_and_hover(editor):
    editor.write("a.rules", POND + 'rule a "```": true\nrule b: overlaps(ships, aro')
    end = t.Position(4, len("rule b: overlaps(ships, aro"))
    asked = t.CompletionParams(editor.file("a.rules"), end)
    items = await editor.client.text_document_completion_async(asked)
    [around] = [item for item in items if item.label == "around"]
    assert editor.edited("a.rules", [around.text_edit]).endswith("(ships, around($0)")
    assert (around.detail, "diagonals included" in around.documentation.value) == ("a place", True)
    hover = await editor.client.text_document_hover_async(
        t.HoverParams(**editor.at("a.rules", 'a "'))
    )
    assert hover.contents.value == '````fleetrules\nrule a "```": true\n````\n\nA rule.'


async def test_a_completion_inside_a_word_replaces_all_of_it(editor):
    editor.write("a.rules", POND)
    asked = t.CompletionParams(**editor.at("a.rules", "dth"))
    items = await editor.client.text_document_completion_async(asked)
    [width] = [item for item in items if item.label == "width"]
    assert editor.edited("a.rules", [width.text_edit]) == POND


async def test_another_programs_file_gets_nothing_until_it_is_ours(editor):
    name, client = "firestore.rules", editor.client
    editor.write(name, FOREIGN["firestore"])
    await editor.diagnostics(name, 0)
    here = editor.at(name, "true")
    assert not await client.text_document_completion_async(t.CompletionParams(**here))
    assert not await client.text_document_hover_async(t.HoverParams(**here))
    colours = t.SemanticTokensParams(editor.file(name))
    assert not await client.text_document_semantic_tokens_full_async(colours)
    assert not await editor.count(name)
    editor.write(name, "")
    [found] = await editor.diagnostics(name, 1)
    assert "`ruleset NAME`" in found.message
    asked = t.CompletionParams(editor.file(name), t.Position(0, 0))
    assert [item.label for item in await client.text_document_completion_async(asked)] == [
        "ruleset"
    ]


async def test_definition_references_and_rename(editor, tmp_path):
    (tmp_path / "pond.rules").write_text(POND)
    editor.write("child.rules", 'ruleset child extends "pond.rules" rule a "🚢": count(raft) > 0')
    here, client = editor.at("child.rules", "raft"), editor.client
    found = await client.text_document_definition_async(t.DefinitionParams(**here))
    assert (found.uri, found.range.start) == (editor.uri("pond.rules"), t.Position(2, 8))
    for with_declaration in (True, False):
        asked = t.ReferenceParams(t.ReferenceContext(with_declaration), **here)
        assert len(await client.text_document_references_async(asked)) == 1 + with_declaration
    edit = await client.text_document_rename_async(t.RenameParams(new_name="skiff", **here))
    assert set(edit.changes) == {editor.uri("pond.rules"), editor.uri("child.rules")}
    assert "count(skiff)" in editor.edited("child.rules", edit.changes[editor.uri("child.rules")])
    with pytest.raises(JsonRpcException, match="reserved"):
        await client.text_document_rename_async(t.RenameParams(new_name="ships", **here))


@pytest.mark.slow
async def test_formatting(editor):
    async def formatted(text):
        editor.write("a.rules", text)
        asked = t.DocumentFormattingParams(editor.file("a.rules"), t.FormattingOptions(4, True))
        return editor.edited("a.rules", await editor.client.text_document_formatting_async(asked))

    assert await formatted(POND + "# 🚢") == fleetrules.format_rules(POND + "# 🚢") != POND + "# 🚢"
    assert await formatted(POND + "rule") == POND + "rule"


@pytest.mark.slow
async def test_semantic_tokens(editor):
    editor.write("a.rules", POND + 'shots { on hit: say "a {raft.size}" } # c\nrule b: cells(raft')
    asked = t.SemanticTokensParams(editor.file("a.rules"))
    data = (await editor.client.text_document_semantic_tokens_full_async(asked)).data
    lines, line, start, found = editor.texts["a.rules"].split("\n"), 0, 0, []
    for down, across, length, sort, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, across + (0 if down else start)
        found += [f"{lines[line][start : start + length]}={LEGEND.token_types[sort]}"] * (line > 2)
    assert "|".join(found) == (
        'shots=keyword|on=keyword|hit=event|say=keyword|"a {=string|raft=type|size=property|'
        '}"=string|# c=comment|rule=keyword|cells=function|raft=type'
    )


@pytest.mark.slow
async def test_a_file_past_the_limit(editor):
    editor.write("a.rules", "#" * (limits.RULE_FILE_BYTES + 1))
    [found] = await editor.diagnostics("a.rules", 1)
    assert "larger than the limit" in found.message


@pytest.mark.parametrize("told_by", ["a save", "a watcher"])
@pytest.mark.slow
async def test_a_change_on_disk(editor, tmp_path, told_by):
    (tmp_path / "pond.rules").write_text(POND)
    editor.write("child.rules", 'ruleset child extends "pond.rules"')
    await editor.diagnostics("child.rules", 0)
    (tmp_path / "pond.rules").unlink()
    if told_by == "a save":
        editor.client.text_document_did_save(
            t.DidSaveTextDocumentParams(editor.file("child.rules"))
        )
    else:
        event = t.FileEvent(editor.uri("pond.rules"), t.FileChangeType.Deleted)
        editor.client.workspace_did_change_watched_files(t.DidChangeWatchedFilesParams([event]))
    await editor.diagnostics("child.rules", 1)


@pytest.mark.slow
async def test_a_rename_reads_closed_files_anew(editor, tmp_path):
    (tmp_path / "pond.rules").write_text(POND)
    editor.write("child.rules", 'ruleset child extends "pond.rules" rule a: count(raft) > 0')
    asked = t.RenameParams(new_name="skiff", **editor.at("child.rules", "raft"))
    for comments in range(2):
        (tmp_path / "pond.rules").write_text("#\n" * comments + POND)
        edit = await editor.client.text_document_rename_async(asked)
        assert edit.changes[editor.uri("pond.rules")][0].range.start.line == 2 + comments


@pytest.mark.slow
async def test_a_file_that_is_open_twice(editor, tmp_path):
    (tmp_path / "pond.rules").write_text(POND)
    (tmp_path / "link.rules").symlink_to("pond.rules")
    editor.write("pond.rules", "# one\n" + POND)
    editor.write("link.rules", POND)
    asked = t.DocumentFormattingParams(editor.file("pond.rules"), t.FormattingOptions(4, True))
    [edit] = await editor.client.text_document_formatting_async(asked)
    assert edit.new_text.startswith("# one")
    editor.write("pond.rules", POND + "rule")
    await editor.diagnostics("pond.rules", 1)
