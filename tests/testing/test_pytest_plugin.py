"""The pytest plugin, in runs of pytest in processes of their own."""

import pytest

pytest_plugins = ["pytester"]

POND = """\
ruleset pond
board { width: 3 height: 2 }
fleet { raft: line 2 }
rule top: inside(ships, row(1))
claim flat: raft.horizontal
test "a::b [c]" { board: ["##.", "..."] expect: valid }
"""
WRONG = """\
test "low" { board: ["...", ".##"] expect: valid }
claim left: overlaps(raft, column(1))
"""


@pytest.fixture
def run(pytester, monkeypatch):
    """The development packages bring plugins that are slow to load, so only those named are."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return lambda *arguments: pytester.runpytest_subprocess("-p", "fleetrules", *arguments)


@pytest.fixture
def write(pytester):
    def write(name, text=POND):
        (path := pytester.path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    return write


def node_ids(result):
    return [line for line in result.outlines if ".rules::" in line]


def test_a_failure_shows_the_board_at_fault(run, write):
    write("pond.rules", POND + WRONG)
    result = run("pond.rules")
    result.assert_outcomes(passed=2, failed=2)
    low = ["*breaks top*", "*[[]# #[]]", 'pond.rules:7: test "low"']
    result.stdout.fnmatch_lines([*low, "*A A*", 'pond.rules:8: claim "left"'])
    result.stdout.no_fnmatch_line("*Traceback*")


def test_tests_and_claims_are_run_for_their_players(run, write):
    text = """ruleset pond board { width: 3 height: 1 }
        fleet { boat: line 1, count 2 if goes_first else 1 }
        test "first" { player: 0 board: ["#.#"] expect: valid }
        test "second" { player: 1 board: ["#.#"] expect: breaks fleet }
        claim pair: count(boat) == 2"""
    write("pond.rules", text)
    result = run("pond.rules")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*player 1*", 'pond.rules:5: claim "pair"'])


@pytest.mark.slow
def test_node_ids_can_be_given_back(run, write):
    write("pond.rules", POND + POND.splitlines()[-1].replace("##.", "#.."))
    found = node_ids(run("pond.rules", "--collect-only", "-q"))
    names = ["test[a::b [c]]", "test[a::b [c] #2]", "claim[flat]"]
    assert found == [f"pond.rules::{name}" for name in names]
    run(*found[1:]).assert_outcomes(passed=1, failed=1)
    run("pond.rules", "-k", "flat").assert_outcomes(passed=1, deselected=2)


def test_a_file_that_does_not_load_is_a_collection_error(run, write):
    write("pond.rules", POND + "rule wide: raft.horizontl")
    result = run("pond.rules")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*pond.rules:7:*", "*did you mean `horizontal`*"])
    result.stdout.no_fnmatch_line("*.py*")


def test_an_undecided_claim_fails(run, write):
    write("hard.rules", "ruleset hard extends russian claim few: cells(ships & row(1)) <= 8")
    result = run("hard.rules::claim[few]", "-o", "fleetrules_timeout=1e-9")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["unknown: *time-out*fleetrules_timeout*"])


def test_nothing_is_collected_or_imported_unasked(run, write):
    write("sub/broken.rules", "SUBSYSTEM==usb")
    test = """
import sys
def test_light():
    loaded = {name for name in sys.modules if name.startswith(("fleetrules", "lark", "pydantic"))}
    assert loaded == {"fleetrules", "fleetrules.pytest_plugin"}
    import fleetrules.limits
    assert type(fleetrules.limits.__loader__).__name__ == "SourceFileLoader"
"""
    write("sub/test_other.py", test)
    # As pytest does by itself where the package is installed from a wheel.
    write("conftest.py", "import pytest; pytest.register_assert_rewrite('fleetrules')")
    run(".", "sub").assert_outcomes(passed=1)


def test_a_named_file_is_run_also_if_its_folder_is_named(run, write):
    write("sub/pond.rules")
    write("sub/broken.rules", "SUBSYSTEM==usb")
    run("sub", "sub/pond.rules").assert_outcomes(passed=2)


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="older pytest has no such table")
def test_the_time_out_may_be_a_number_in_toml(run, write):
    write("pond.rules")
    write("pyproject.toml", "[tool.pytest]\nfleetrules_timeout = 20")
    run("pond.rules").assert_outcomes(passed=2)


@pytest.mark.slow
@pytest.mark.parametrize("seconds", ["soon", "-1"])
def test_a_bad_time_out_is_named(run, write, seconds):
    write("pond.rules")
    result = run("pond.rules", "-o", f"fleetrules_timeout={seconds}")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["fleetrules_timeout *seconds*"])


def test_the_ini_option_lists_files(run, write):
    for name in ("top", "other", "rules/a", "deep/er/b_ok", "build/c_ok", "tests/d"):
        write(f"{name}.rules")
    listed = "top.rules rules *_ok.rules tests/*.rules"
    write("pytest.ini", f"[pytest]\ntestpaths = tests\nfleetrules_files = {listed}")

    def files(*arguments):
        found = node_ids(run("--collect-only", "-q", "-k", "flat", *arguments))
        return sorted(line.partition(".rules")[0] for line in found)

    assert files() == ["deep/er/b_ok", "rules/a", "tests/d", "top"]
    assert files("rules") == ["rules/a"]


def test_an_entry_that_matches_nothing_is_an_error(run):
    result = run("-o", "fleetrules_files=hose.rules")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*`hose.rules`*"])


def test_the_config_gives_paths_and_params_but_no_settings(run, write):
    write("shared/base.rules", POND.replace("rule top", "param n = 1\nrule top"))
    write("house.rules", f"ruleset house extends base claim two: n == 2\n{POND.splitlines()[-1]}")
    write("fleetrules.toml", 'paths = ["shared"]\n[params]\nn = 2\n[settings]\nwidth = 9')
    result = run("house.rules")
    assert result.ret == 0 and result.parseoutcomes()["passed"] >= 2


@pytest.mark.slow
def test_xdist_runs_each_once(run, write):
    write("pond.rules", POND + WRONG)
    write("tests/test_other.py", "def test_other(): assert 1 + 1 == 2")
    write("pytest.ini", "[pytest]\ntestpaths = tests\nfleetrules_files = pond.rules")
    run("-p", "xdist", "-n", "2").assert_outcomes(passed=3, failed=2)
