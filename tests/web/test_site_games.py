"""The players' page on a site that has no server. Each start of the engine takes seconds."""

import re

import pytest

from tests.web.seas import PHONE, marked, shoot, shoot_anywhere
from tests.web.tables import place, set_up


@pytest.fixture
def games(hosted_site):
    return f"{hosted_site}game.html"


def start_game(page, games, *seats, name=None):
    page.goto(games)
    page.select_option("#game", "small")
    set_up(page, *seats, name=name)
    page.click("#start")


def mentions_of_a_server(page):
    return re.findall(r".*server.*", page.inner_text("body"), re.IGNORECASE)


@pytest.mark.both_browsers
def test_a_game_against_a_bot_goes_on_after_a_reload_and_in_another_tab(page, games, expect):
    start_game(page, games, "random")
    place(page)
    shoot(page, expect, "A1")
    lines = page.locator("#log li").all_inner_texts()
    assert len(lines) == 2
    page.reload()
    expect(page.locator("#log li")).to_have_text(lines)

    other = page.context.new_page()
    other.goto(games)
    expect(other.locator(".standing")).to_have_text("Your turn")
    assert not mentions_of_a_server(other)
    other.click(".games a")
    shoot(other, expect, "D4")
    page.bring_to_front()
    expect(page.locator("#log li").nth(2)).to_contain_text("D4")
    while not page.is_visible("#again"):
        shoot_anywhere(page, expect)
    other.bring_to_front()
    expect(other.locator("#game-status")).to_have_text(page.text_content("#game-status"))
    assert not mentions_of_a_server(other)


@pytest.mark.both_browsers
def test_a_game_at_one_screen_is_covered_after_a_reload(page, games, expect):
    start_game(page, games, "Bo", name="Ann")
    for name in ("Ann", "Bo"):
        page.get_by_role("button", name=f"I am {name}").click()
        place(page, "B1", "D4")
    page.get_by_role("button", name="I am Ann").click()
    shoot(page, expect, "D4")
    page.reload()
    expect(page.locator("#cover h2")).to_have_text("Pass the screen to Bo")
    expect(page.locator(".cell.ship")).to_have_count(0)
    page.get_by_role("button", name="I am Bo").click()
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    assert marked(page, 1, "sunk") == ["D4"]


def test_invitations_are_said_to_need_a_server(page, games, expect):
    page.goto(f"{games}#invite=some.where")
    expect(page.locator("#screen h2")).to_have_text("Invitations need a server")
    page.evaluate("""localStorage["fleetrules.lineup.1.seat"] = '"friend"'""")
    page.get_by_role("link", name="Start a game of your own").click()
    expect(page.locator("#no-invitations")).to_contain_text("needs a server")
    expect(page.locator("#seat-1 [value=friend]")).to_be_disabled()
    expect(page.locator("#seat-1")).to_have_value("bot:hunt")


def test_the_start_shows_its_progress_and_numpy_a_quiet_line(visitor, games, expect):
    page = visitor(**PHONE)
    held = {}
    page.route("**/runtime/engine*.bin", lambda route: held.update(engine=route))
    page.route("**/runtime/numpy*.bin", lambda route: held.update(numpy=route))
    page.goto(games)
    expect(page.locator("#startup")).to_contain_text(re.compile(r"[1-9][\d.]+ of [\d.]+ MB"))
    assert 0 < page.locator("progress").evaluate("(bar) => bar.position") < 1
    held["engine"].continue_()
    expect(page.locator("#startup")).to_contain_text("Starting")
    expect(page.locator("#start")).to_be_visible()
    expect(page.locator("progress")).to_have_count(0)
    page.tap("#start")
    expect(page.locator("#startup .later")).to_be_visible()
    held["numpy"].continue_()
    expect(page.locator("#ready")).to_be_visible()
    expect(page.locator("#startup")).to_be_empty()


@pytest.mark.parametrize("file", ["runtime/engine*.bin", "runtime/pool.js", "static/table.js"])
def test_a_failed_download_can_be_tried_again(page, games, expect, file):
    page.route(f"**/{file}", lambda route: route.abort())
    page.goto(f"{games}#new")
    expect(page.locator(".note.bad")).to_contain_text("could not be downloaded")
    page.unroute(f"**/{file}")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#start")).to_be_visible()
    expect(page.locator(".note.bad")).to_have_count(0)


@pytest.mark.both_browsers
@pytest.mark.parametrize("name", ["game.html", "index.html"])
def test_a_browser_without_webassembly_is_told(page, hosted_site, expect, name):
    page.add_init_script("delete globalThis.WebAssembly")
    page.goto(hosted_site + name)
    message = page.locator("#startup [role=alert]")
    expect(message).to_contain_text(re.compile("cannot run the engine.*WebAssembly"))


def test_a_game_that_cannot_be_stored_is_refused(page, games, expect):
    page.add_init_script("""IDBObjectStore.prototype.put = () => {
        throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    }""")
    start_game(page, games, "random")
    expect(page.locator("#notice")).to_contain_text("storage is full")
    expect(page.locator("#start")).to_be_visible()


def test_a_browser_that_blocks_storage_as_firefox_does_runs_the_engine(page, games, expect):
    page.add_init_script("""globalThis.BroadcastChannel = IDBFactory.prototype.open = function () {
        throw new DOMException("The operation is insecure.", "SecurityError");
    }""")
    start_game(page, games, "random")
    expect(page.locator("#notice")).to_contain_text("switched off")


@pytest.mark.both_browsers
def test_moves_are_stored_with_their_match_and_deleted_with_it(page, hosted_site):
    script = """async () => {
        const { storage } = await import("../runtime/storage.js");
        const store = storage(() => {});
        const expires = Date.now() / 1000 + 100;
        const write = (id, revision, moves, more) => store.write([
            { id, revision, replaces: revision ? revision - 1 : null, expires, text: `${revision}`, moves, ...more },
        ]);
        const moves = (id, start = 0, stop = 99) => store.moves({ id, start, stop });
        await write("a", 0, []);
        await write("a", 1, Array.from({ length: 12 }, (_, number) => [number, `m${number}`]));
        await write("b", 0, [[0, "other"]]);
        const late = await write("a", 1, [[9, "late"]]);
        // A function cannot be stored, so this fails once the match itself has been put.
        const failed = await write("a", 2, [[12, () => {}]]).catch((error) => error.name);
        const kept = [late, failed, await store.read("a"), await moves("a", 9, 11)];
        await write("a", 2, [], { expires: 1 });
        await write("c", 0, []);
        return [...kept, await moves("a"), await moves("b")];
    }"""  # noqa: E501
    page.goto(f"{hosted_site}manual/")
    assert page.evaluate(script) == [False, "DataCloneError", "1", ["m9", "m10"], [], ["other"]]
