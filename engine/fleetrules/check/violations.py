"""The violations of one reading of a board."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from fleetrules.check.culprits import Inquiry, ship_name
from fleetrules.check.report import Violation
from fleetrules.check.salvage import Reading
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import listing, plural
from fleetrules.grid.geometry import union
from fleetrules.language.evaluate import Scene

# A rule's further violations are summed up in one line.
_SHOWN = 50
Fault = tuple[str, int]


def violation(
    compiled: Compiled, rule: str, message: str, cells: int = 0, at: str = ""
) -> Violation:
    span, names = compiled.ruleset.spans[at or rule], compiled.labels.names(cells)
    return Violation(rule=rule, message=message, cells=names, file=span.source.name, line=span.line)


def violations_of(compiled: Compiled, reading: Reading) -> list[Violation]:
    occupied = union(reading.strays) | union(ship.cells for ship in reading.ships)
    found: list[Violation] = []

    def report(rule: str, faults: Iterable[Fault], at: str = "") -> None:
        some = list(islice(faults, _SHOWN + 1))
        if len(some) > _SHOWN:
            some[-1] = "there are more like these", 0
        found.extend(violation(compiled, rule, message, cells, at) for message, cells in some)

    describe = compiled.labels.describe
    if aground := occupied & compiled.ruleset.land:
        report("board", [(f"a ship lies on land at {describe(aground)}", aground)], "land")
    report("fleet", ((f"{_stray(compiled, s)} no ship's shape", s) for s in reading.strays))
    for number, kind in enumerate(compiled.kinds):
        report("fleet", _miscount(compiled, reading, number), kind.name)
    report("adjacency", _crowding(compiled, reading))
    scene = Scene(reading.ships, occupied)
    for rule in compiled.ruleset.rules:
        if not compiled.holds[rule.name](scene):
            lead = f"{rule.text}: " if rule.text else ""
            blames = Inquiry(compiled, scene).blame(rule.term)
            report(rule.name, ((f"{lead}{blame}", blame.cells) for blame in blames))
    return found


def _stray(compiled: Compiled, cells: int) -> str:
    where = compiled.labels.describe(cells)
    return f"the cell at {where} is" if cells.bit_count() == 1 else f"the cells at {where} are"


def _miscount(compiled: Compiled, reading: Reading, number: int) -> Iterator[Fault]:
    kind = compiled.kinds[number]
    places = [ship.cells for ship in reading.ships if ship.kind == number]
    count = len(places)
    wanted = f"{kind.most}" if kind.fewest == kind.most else f"{kind.fewest} to {kind.most}"
    tally = f"found {count}, expected {wanted}"
    if count < kind.fewest:
        short = kind.fewest - count
        what = f"one {kind.name} is" if short == 1 else f"{short} {kind.name} ships are"
        yield f"{what} missing: {tally}", 0
    elif count > kind.most:
        over = count - kind.most
        what = f"one {kind.name}" if over == 1 else f"{over} {kind.name} ships"
        where = [compiled.labels.describe(place) for place in places[:10]]
        yield (
            f"{what} too many: {tally}, at {listing(where + ['more'] * (count > 10))}",
            union(places),
        )


def _crowding(compiled: Compiled, reading: Reading) -> Iterator[Fault]:
    grid, adjacency = compiled.grid, compiled.ruleset.adjacency
    pieces = sorted(reading.ships, key=lambda ship: -ship.size)[:400]
    for first, second in combinations(pieces, 2):
        if not first.reach & second.cells:
            continue
        a, b = ship_name(compiled, first), ship_name(compiled, second)
        near = first.reach & second.cells | second.reach & first.cells
        between = grid.distance(first.cells, second.cells) - 1
        if between < 0:
            yield f"{a} overlaps {b}", first.cells & second.cells
        elif between == 0:
            yield f"{a} touches {b}" + ("" if adjacency.gap else " by a side"), near
        else:
            yield f"{a} is {plural(between, 'cell')} from {b}; the gap is {adjacency.gap}", near
