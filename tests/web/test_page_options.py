"""The playground's checklist of house rules and its fields for params, which edit the text."""

from tests.web.editor import UNDERLINED, after_cursor, expect_source
from tests.web.pages import open_offered, titles

PLAIN = "ruleset ours\nextends small\n"


def box(page, name):
    return page.locator(f'#house-rules [value="{name}"]')


def row(page, name):
    return page.locator(f'#house-rules li:has([value="{name}"])')


def field(page, name):
    return page.locator(f'#params [name="{name}"]')


def put(page, name, value):
    field(page, name).fill(value)
    field(page, name).press("Enter")


def test_ticking_and_setting_edit_the_text(page, edit, expect):
    edit(PLAIN, "Options")
    for name in ("sonar", "handicap"):
        box(page, name).check()
    expect(box(page, "handicap")).to_be_focused()
    put(page, "extra", "3")
    line = 'param extra "Extra shots in a turn" = 3, range 0..100\n'
    expect_source(page, f"ruleset ours\nextends small, sonar, handicap\n\n{line}")
    expect(field(page, "extra")).to_be_focused()
    put(page, "extra", "101")
    expect(page.locator("#params")).to_contain_text("Give a whole number from 0 to 100")
    box(page, "sonar").uncheck()
    expect_source(page, f"ruleset ours\nextends small, handicap\n\n{line}")
    page.locator("#source").press("Control+z")
    expect(box(page, "sonar")).to_be_checked()
    expect(page.locator("#problems")).to_contain_text("ours loads")


def test_only_the_statement_changes(page, edit, expect):
    def text(entries, held, margin):
        return (
            '# extends classic, mines\nruleset extends "🚢 extends mines, param held = false"\n'
            f"extends small,  # The game\n  {entries}\n"
            f'# param held = false\nparam held "A \\"#\\"" = {held}  # Ours\nparam margin={margin}'
        )

    edit(text("sonar, silent", "false", "- 1"), "Options")
    expect(page.locator("#house-rules :checked")).to_have_count(2)
    expect(field(page, "margin")).to_have_value("-1")
    box(page, "silent").uncheck()
    field(page, "held").check()
    put(page, "margin", "2")
    expect_source(page, text("sonar", "true", "2"))
    box(page, "sonar").uncheck()
    expect_source(page, text("", "true", "2").replace("small,", "small"))


def test_a_param_is_added_between_the_statements_of_one_line(page, edit, expect):
    edit("ruleset ours extends small board { width: 5 }", "Options")
    put(page, "margin", "2")
    added = "ruleset ours extends small\n\nparam margin = 2\nboard { width: 5 }"
    expect_source(page, added)


def test_the_controls_follow_the_text(page, edit, expect):
    edit(
        "ruleset ours extends salvo, handicap param extra = 4 fleet { carrier: line 9 }", "Options"
    )
    expect(page.locator("#house-rules :checked")).to_have_count(2)
    expect(box(page, "salvo")).to_be_disabled()
    expect(field(page, "extra")).to_have_value("4")
    edit("ruleset ours extends small, sonar, nonesuch param extra = 5", "Options")
    expect(page.locator("#house-rules :checked")).to_have_count(1)
    expect(box(page, "sonar")).to_be_checked()
    expect(field(page, "extra")).to_have_value("5")


def test_a_misfit_is_dimmed_with_its_reason(page, edit, expect):
    edit("ruleset ours extends small, flagship", "Options")
    expect(box(page, "salvo")).to_be_disabled()
    expect(row(page, "salvo").locator(".remark")).to_contain_text("flagship")
    expect(row(page, "salvo").locator("strong")).to_have_css("opacity", "0.5")
    box(page, "flagship").uncheck()
    expect(row(page, "salvo")).to_have_attribute("data-fit", "yes")
    expect(row(page, "salvo").locator(".remark")).to_be_empty()


def test_an_unknown_fit_is_no_refusal(page, edit, expect):
    def hurried(route):
        route.continue_(post_data=route.request.post_data_json | {"timeout": 1e-9})

    page.route("**/api/options", hurried)
    edit(PLAIN, "Options")
    expect(row(page, "mines")).to_contain_text("not known")
    expect(row(page, "mines").locator("strong")).to_have_css("opacity", "1")
    box(page, "mines").check()


def test_a_mistake_in_an_entry_s_file_is_quoted_and_can_be_unticked(page, edit, expect):
    edit("ruleset ours\nextends russian, salvo, sonar\n", "Options")
    first = page.locator("#problems .note").first
    expect(first).to_contain_text("salvo does not fit russian")
    expect(first.locator(".excerpt .where")).to_contain_text("russian.rules:")
    expect(first.locator(".excerpt mark")).to_have_text("shoot again")
    expect(page.locator(UNDERLINED)).to_have_text("salvo")
    first.get_by_role("button", name="line 2").click()
    assert after_cursor(page) == "salvo, sonar\n"
    box(page, "salvo").uncheck()
    expect(page.locator("#problems")).to_contain_text("ours loads")


def test_a_whole_game_gets_house_rules_in_a_draft_that_extends_it(page, edit, expect, small):
    edit(small + "# Ours", "Options")
    expect(box(page, "sonar")).to_be_disabled()
    page.get_by_role("button", name="Start a draft that extends small").click()
    expect(page.locator("#house-rules :focus")).to_be_enabled()
    box(page, "sonar").check()
    expect_source(page, "ruleset my_small\nextends small, sonar\n")
    assert titles(page) == ["my_small", "small"]


def test_open_has_house_rules_apart_from_games(page, edit, expect):
    edit(PLAIN)
    page.click("#open")
    for heading, name in (("Games", "small"), ("House rules", "mines")):
        group = page.locator(f'#offered h3:text-is("{heading}") + ul')
        expect(group.get_by_text(name, exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    open_offered(page, "mines")
    expect(page.locator("#problems")).to_contain_text("mines loads")


def test_the_first_entry_is_the_parent(page, edit, expect):
    edit("ruleset ours extends small, sonar", "Compare")
    expect(page.locator("#difference")).to_contain_text("Your rules and small accept the same")
    page.select_option("#other", "child")
    page.reload()
    expect(page.locator("#difference")).to_contain_text("more than child")
    page.get_by_role("tab", name="Fairness").click()
    expect(page.locator("#baseline")).to_have_value("small")
    edit("ruleset ours extends torus, sonar", "Compare")
    expect(page.locator("#other")).to_have_value("torus")


def test_a_config_with_a_list_and_settings(page, start, tmp_path, edit, expect):
    config = 'ruleset = ["small", "sonar"]\npaths = ["rules"]\n[settings]\nwidth = 5\n'
    (tmp_path / "fleetrules.toml").write_text(config)
    (tmp_path / "rules/short-game.rules").write_text("ruleset a extends small shots { limit: 5 }")
    page.goto(start().url)
    expect(page.locator("#problems")).to_contain_text("small_sonar loads: 5 × 4")
    page.get_by_role("tab", name="Options").click()
    expect(box(page, "sonar")).to_be_checked()
    page.get_by_role("tab", name="Compare").click()
    expect(page.locator("#difference")).to_contain_text("small with the config’s settings accept")

    edit(PLAIN, "Options")
    box(page, "short-game").check()
    expect_source(page, PLAIN.replace("small", 'small, "short-game"'))
    expect(page.locator("#problems")).to_contain_text("ours loads")
    expect(box(page, "short-game")).to_be_checked()
