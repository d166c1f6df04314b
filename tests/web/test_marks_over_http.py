"""Marks that are a whole cell's text, over HTTP."""

from tests.fixtures import ROOT

WORDS = (ROOT / "tests/formats/files/word-water.csv").read_text()


def test_check_and_shoot_take_words_and_negative_numbers(server):
    assert server.answer("check", ruleset="classic", board=WORDS, water="sea")["valid"]
    board = WORDS.replace("sea", "-1").replace("destroyer", "hit", 1).replace("-1", "miss", 1)
    marks = {"water": "-1", "hit": "hit", "missed": "miss"}
    (reply,) = server.answer("shoot", ruleset="classic", board=board, cells=["J3"], **marks)
    assert reply["event"] == "sunk"


def test_sample_writes_marks_that_check_reads(server):
    marks = {"ruleset": "russian", "ship": "-", "water": "1"}
    for breaking in (None, "adjacency"):
        (found,) = server.answer("sample", any=True, breaking=breaking, **marks)
        assert sorted("".join(found["grid"])) == ["-"] * 20 + ["1"] * 80
        assert server.answer("check", board=found["grid"], **marks)["valid"] == (not breaking)
    (found,) = server.answer("sample", ruleset="russian", any=True, labels="kind")
    assert set(" ".join(found["grid"]).split()) == set("01234")
