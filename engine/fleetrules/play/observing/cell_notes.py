"""The digests behind `View.own_cells` and `View.target_cells`, for what no belief keeps."""

from collections.abc import Mapping
from types import MappingProxyType

from fleetrules.geometry.masks import bits, union
from fleetrules.play import moves
from fleetrules.play.observing.bounds import Bounds, Movement
from fleetrules.play.observing.known_cells import outright
from fleetrules.play.observing.log_notices import LogNotice
from fleetrules.play.observing.notices import Answered, Attempt, Notice, OthersMove
from fleetrules.play.observing.observer import Digest, LogDigest
from fleetrules.play.scene import ShotScene
from fleetrules.play.shot_rules import ShotRules


class OwnNotes(LogDigest):
    """The digest of what has happened to the player, beyond what their standing holds."""

    # The cells of their sea whose last shot is known to have missed, and to have hit.
    missed = 0
    hit = 0
    moves_made = 0
    resigned: frozenset[int] = frozenset()
    is_last_turn = False

    def take(self, notice: LogNotice) -> None:
        struck, missed = notice.backfired, notice.backfired_water
        for seen in notice.notices:
            if isinstance(seen, OthersMove):
                for cell, effect in zip(seen.cells, seen.effects, strict=True):
                    struck |= 1 << cell
                    missed |= 1 << cell if effect == "miss" else 0
        hit = struck & union(damage.place for damage in notice.damage)
        self.missed, self.hit = self.missed & ~struck | missed, self.hit & ~struck | hit
        if notice.move:
            self.moves_made += 1
        if notice.ruling == "resign":
            self.resigned |= {notice.player}
        self.is_last_turn |= notice.ruling == "last_turn"


def scanned(rules: ShotRules, notice: Answered, attempt: Attempt) -> int:
    """The cells that a move is known to have scanned."""
    move = attempt.move
    weapon = rules.weapons.get(move.tool or "") if move else None
    if not (move and weapon and weapon.scan):
        return 0
    if weapon.covers and weapon.covers.reads & notice.doubts:
        return 0
    moves.aim(rules, scene := ShotScene(attempt.before), move)
    return scene.area


class SeaNotes(Digest):
    """The digest of the words that were heard at each cell of another's sea."""

    # The reply to the last shot at each cell.
    says: Mapping[int, str] = MappingProxyType({})
    # Since a ship last moved: the replies of the scans over each cell, and of the last at each aim.
    scans: Mapping[int, tuple[str, ...]] = MappingProxyType({})
    readings: Mapping[int, str] = MappingProxyType({})

    def read(self, notice: Notice, may_win: bool) -> None:
        if not isinstance(notice, Answered):
            if notice.slide:
                self.scans, self.readings = {}, {}
            # What was said at a cell no longer holds once that is repaired or struck unheard.
            if changed := union(change.struck | change.repaired for change in notice.changes):
                self.says = {c: say for c, say in self.says.items() if not changed >> c & 1}
            return
        # Replies that come without their cells tell of each one only if they are all alike.
        alike = {said.say for move, said in notice.totals if not move}
        agreed = alike.pop() if len(alike) == 1 else ""
        says = dict(self.says)
        for attempt in notice.attempts:
            for index, cell in enumerate(attempt.cells):
                says[cell] = agreed if attempt.replies is None else attempt.replies[index].say
            if area := scanned(self.rules, notice, attempt):
                self._read_scan(notice, attempt, area)
        self.says = says

    def _read_scan(self, notice: Answered, attempt: Attempt, area: int) -> None:
        assert attempt.move
        replies = {said.say for move, said in notice.totals if move == attempt.move}
        if attempt.opening:
            replies = {attempt.opening.say}
        if len(replies) == 1 and (say := replies.pop()):
            self.scans = {**self.scans, **{c: (*self.scans.get(c, ()), say) for c in bits(area)}}
            self.readings = {**self.readings, attempt.move.cell: say}


class MovingShips(Digest):
    """The digest of what is certain of a fleet that moves, with the hits that it has taken."""

    # The hits on each cell since a ship there may last have moved, and those on each kind that has
    # just one ship. A ship has taken at least so many.
    hits_at: Mapping[int, int] = MappingProxyType({})
    hits_on_kind: Mapping[int, int] = MappingProxyType({})

    def __init__(self, rules: ShotRules) -> None:
        super().__init__(rules)
        movement = rules.compiled.derived(Movement)
        self.bounds = Bounds(movement, movement.placements.everything)

    def read(self, notice: Notice, may_win: bool) -> None:
        self.bounds = bounds = self.bounds.after(notice, may_win)
        if not isinstance(notice, Answered):
            # Where a cell is still known to be damaged, its ship has not moved or been mended.
            kept = bounds.damaged
            self.hits_at = {cell: n for cell, n in self.hits_at.items() if kept >> cell & 1}
            if notice.repaired:
                self.hits_on_kind = {}
            return
        placements = bounds.movement.placements
        for cell in bits(outright(self.rules, notice).hits):
            self.hits_at = {**self.hits_at, cell: self.hits_at.get(cell, 0) + 1}
            kind = placements.kind_of(bounds.possible & placements.over[cell])
            if kind is not None and self.rules.compiled.kinds[kind].most == 1:
                self.hits_on_kind = {**self.hits_on_kind, kind: self.hits_on_kind.get(kind, 0) + 1}
