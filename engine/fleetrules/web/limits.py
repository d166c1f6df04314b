"""The server's limits on requests and workers. docs/limits.md lists them for users."""

from dataclasses import dataclass

BODY_BYTES = 4_000_000
BODY_SECONDS = 10.0
TIMEOUT = 60.0
SAMPLES = 1_000
PUZZLES = 100
GAMES = 10_000
SHOTS = 10_000
GAME_MOVES = 20_000
PARAMS = 100
# How long a match is kept after its last change.
MATCH_DAYS, FINISHED_MATCH_DAYS = 30, 7
NAME_CHARACTERS = 200
# The least for a guest's `secret`: 16 hexadecimal digits are too many to guess over a network.
SECRET_CHARACTERS = 16
# The least for a host's. A guest could test guesses at it against the invitation, offline.
HOST_SECRET_CHARACTERS = 32
# A player's name must fit beside a board on a phone.
PLAYER_NAME_CHARACTERS = 24
# The seats in one request for their status, which the event loop looks up without a pause.
STATUS_SEATS = 200


@dataclass(frozen=True)
class Capacity:
    """How many workers each lane has, how many jobs may wait, and for how many seconds."""

    quick_workers: int = 2
    quick_queue: int = 64
    # A quick job that takes longer starts again among the heavy ones.
    quick_seconds: float = 1.0
    heavy_workers: int = 3
    heavy_queue: int = 6
    # How long a job may wait for a worker.
    patience: float = 2.0
    # Many matches may move at once, and a late move is better than a refused one.
    match_workers: int = 2
    match_queue: int = 1_000
    match_patience: float = 20.0
    # Their jobs in a second, at most, while quick jobs keep coming. On a usual core that leaves
    # about half of the server's own process to those.
    match_pace: float = 400.0
    # As `quick_seconds`.
    match_seconds: float = 5.0
    # How long a client waits for news. Proxies often cut a silent connection after 30 s.
    match_wait: float = 25.0
    # Searches watch their own time-out. A worker that is this much later is killed.
    grace: float = 5.0
    # A worker's address space.
    memory: int = 2 << 30

    @property
    def search_memory(self) -> int:
        """A search's own budget, low enough that it turns to an estimate before it is stopped."""
        return self.memory // 2
