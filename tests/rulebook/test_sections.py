"""What a rulebook tells of the board, the fleet and where ships may lie."""

import re

import pytest

from fleetrules import catalogue, load, loads


def items(rules, changes=False):
    return {item.key: item for item in rules.rulebook(changes).items}


def made(text):
    return items(loads(f"ruleset made extends classic\n{text}"))


@pytest.mark.parametrize("name", catalogue())
def test_every_built_in_is_told_without_code(name):
    rules = load(name)
    book = rules.rulebook()
    keys = [item.key for item in book.items]
    assert len(keys) == len(set(keys))
    assert {"size", "labels", "call", "fleet", "adjacency"} <= set(keys)
    told = " ".join(f"{item.heading} {item.text}" for item in book.items)
    assert not re.search(r"[_`={}|&<>]|\w\.[a-z]|\w\(", f"{book.title} {told}")


@pytest.mark.parametrize("name", ["classic", "italian", "weighted_salvo", "morskoy_boy"])
def test_the_example_of_a_call_is_a_cell_with_those_labels(name):
    rules = load(name)
    example = items(rules)["call"].text.partition(": ")[2]
    cell, row, column = (re.search(rf"{w}([\w,]+)", example)[1] for w in ("^", "row ", "column "))
    geometry = rules.geometry
    assert geometry.cells[geometry.rows.index(row)][geometry.columns.index(column)] == cell


def test_labels_are_told_in_their_order():
    assert "A B C D E F G H I L from the bottom" in items(load("italian"))["labels"].text
    assert (
        "only row is 1"
        in items(loads("ruleset thin board { height: 1 } fleet { a: line 2 }"))["labels"].text
    )


def test_one_map_shows_hexagons_joins_holes_and_land():
    told = items(
        loads(
            """ruleset atoll fleet { boat: line 1 }
            board { width: 3 height: 2 cells: hex wrap: across land: "A1"
                    outline: everywhere - "C2" }"""
        )
    )
    (picture,) = (p for item in told.values() for p in item.pictures if p.is_board)
    assert picture.to_json() == {
        "rows": ["~..", ".. "],
        "cells": "hex",
        "legend": {"~": "land"},
        "column_labels": ["A", "B", "C"],
        "row_labels": ["1", "2"],
        "wrap": "across",
    }
    assert ("A1" in told["land"].text, "C2" in told["outline"].text) == (True, True)
    assert ("left side" in told["wrap"].text, "top" in told["wrap"].text) == (True, False)


def test_regions_in_use_are_told_by_their_cells_or_a_map():
    scattered = " | ".join(f'"{row}{n}"' for row in "ACEGI" for n in (1, 3, 5, 7, 9))
    told = made(
        f"""region home_port = "A1:B2"  region reef "The coral reef" = {scattered}
        region idle = "J10"
        rule moored: overlaps(ships, home_port)  shots {{ reach: everywhere - reef }}"""
    )
    assert "region idle" not in told
    assert re.search("home port .* A1 to B2", told["region home_port"].text)
    assert "home port" in told["rule moored"].text
    assert told["region reef"].heading == "The coral reef"
    assert told["region reef"].pictures[0].rows[:2] == ("#.#.#.#.#.", "." * 10)


def test_a_kind_has_its_count_numbers_and_each_shape_once():
    told = made(
        """fleet { big_tug: shape ["##", "#."] or shape ["##", ".#"] or shape ["H#"], count 1..2,
                   with crew_size = 4
                   mine: line 1, decoy  carrier: line 5, count 0 }"""
    )
    tug = told["kind big_tug"]
    assert tug.text.startswith("1–2 × big tug, crew size 4: two or three cells")
    assert [picture.rows for picture in tug.pictures] == [("##", "#."), ("H#",)]
    assert "vital" in tug.pictures[1].legend["H"]
    assert ("decoy" in told["kind mine"].text, "kind carrier" in told) == (True, False)
    assert ("range" in told["fleet"].text, "crew size" in told["numbers"].text) == (True, True)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("line 2", "Ships lie across or down."),
        ("line 2, diagonal", "The tug lies across, down or diagonally. Other ships"),
        ("line 2, fixed", "The tug lies only as drawn."),
        ('shape ["###", "#.."]', "may be mirrored"),
        ('shape ["###", "#.."], unmirrored', "but not mirrored. Other ships lie"),
        ('shape ["##", "##"], fixed', "Ships may be turned"),
    ],
)
def test_turning(kind, words):
    assert words in made(f"fleet {{ tug: {kind} }}")["turning"].text


def test_a_rule_has_its_text_as_a_heading_and_shows_its_params():
    rule = items(load("open_water", params={"margin": 5}))["rule spread"]
    assert (rule.heading, "five" in rule.text) == ("Cruisers keep their distance", True)


def test_a_rule_that_a_param_switches_off_is_not_told():
    text = 'param strict = {} rule dry "Dry": not strict or not overlaps(ships, edge)'
    assert ["rule dry" in made(text.format(value)) for value in ("true", "false")] == [True, False]


def test_each_players_fleet_and_rules_or_only_the_chosen_ones():
    rules = loads(
        """ruleset made extends young_captain
        rule small "A small sea": goes_first or inside(ships, "A1:E10")"""
    )
    both, first, second = items(rules), items(rules.for_player(0)), items(rules.for_player(1))
    assert "first player only" in both["kind tender"].text
    assert both["rule small"].text.startswith("For the second player, ")
    assert ("rule small" in first, "kind tender" in second) == (False, False)
    assert "player" not in first["kind tender"].text + second["rule small"].text
    assert rules.for_player(1).rulebook().title.endswith("for the second player")
