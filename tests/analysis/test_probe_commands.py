"""How `probe` runs a command, and what it makes of error output."""

import sys

import pytest

from tests.fixtures import straight

# One ship of two on a strip, so that a validator is one line.
STRIP = straight(14, 1, [2])
IS_VALID = "import sys\ndef valid(row): return row.strip('0') == '**'\n"
# What Node does when a program throws.
THROW = r"sys.exit('x.js:1\n\nError: boom\n' + '    at frame\n' * 20 + '\nNode.js v20')"


def python(program):
    return [sys.executable, "-IS", "-c", IS_VALID + program]


def test_a_program_with_room_for_ten_boards_is_correct():
    program = """
count, *rows = sys.stdin.read().split()
assert int(count) == len(rows) <= 10
for row in rows: print('YES' if valid(row) else 'NO')
"""
    report = STRIP.probe(python(program))
    assert (report.disagreements, report.doubt) == ([], None)
    assert report.boards > 13


@pytest.mark.parametrize(("program", "error"), [(THROW, "Error: boom"), ("def f(:", "SyntaxError")])
def test_status_1_on_a_valid_board_is_shown_with_its_error_output(program, error):
    report = straight(2, 1, [2]).probe(python(program), each=True)
    (found,) = report.disagreements
    assert "may have crashed" in found.reason
    assert error in found.reason
    assert len(found.reason.splitlines()) < 15
    assert report.doubt is None


def test_a_crash_on_invalid_boards_is_not_hidden_among_true_reasons(cli, tmp_path):
    program = f"""
row = input()
if not valid(row): {THROW} if row == '000' else sys.exit('wrong fleet')
"""
    (tmp_path / "x.rules").write_text(straight(3, 1, [2]).source)
    run = cli("probe", "-r", "x.rules", "--each", "--json", "--", *python(program))
    assert (run.status, run.out) == (0, "")
    assert run.err.startswith("may have crashed: ")
    assert "Error: boom" in run.err


def test_a_plain_rejection_raises_no_doubt():
    program = "print('reading', file=sys.stderr) if valid(input()) else sys.exit(1)"
    report = straight(3, 1, [2]).probe(python(program), each=True)
    assert (report.disagreements, report.doubt) == ([], None)


def test_a_crash_is_shown_with_the_line_that_names_it():
    report = straight(2, 1, [2]).probe(python(THROW))
    assert [found.sort for found in report.disagreements] == ["crash"]
    assert "Error: boom" in str(report)
