"""The limits on the size of input, and the default limits on time and memory.

Input past a limit is refused at once. docs/limits.md lists the limits for users.
"""

# The cells along one side of a board or a shape.
SIDE = 100
# The ships of one player's fleet.
SHIPS = 200
PLAYERS = 6
RULE_FILE_BYTES = 1_000_000
# The depth to which an expression may nest.
NESTING = 50
# The length of a chain of files that extend one another.
EXTENDS = 32
# The entries of one list of rulesets, such as `classic+salvo`.
ENTRIES = 32
# The digits of a number in a rule file.
DIGITS = 18
LARGEST = 10**DIGITS - 1
# The digits that arithmetic on such numbers may produce.
RESULT_DIGITS = 300
# The digits of a seed. Seeds are made into text, which Python refuses to do for a longer number.
SEED_DIGITS = 4_300
# Steps of evaluation on one layout: for one expression, and for all of a ruleset's together.
WORK = 1_000_000
TOTAL_WORK = 10_000_000
# The steps of evaluation in one move, if `strike` or `covers` could take it to every cell.
MOVE_WORK = 100_000_000
# The names, numbers and operators in a ruleset's lets, once each use is written out in full.
LET_PARTS = 100_000
# The characters in one line of a board file, or in one board that is written as a list.
BOARD_CHARACTERS = 1_000_000
RECORD_BYTES = 100_000_000
# The puzzles, and the boards of a test suite, that one call may make.
PUZZLES, SUITE_BOARDS = 1_000, 10_000
# For one simulation: its games, the values that it tries, and the bytes of its file of boards.
GAMES, VARIED_VALUES, FLEETS_BYTES = 10_000_000, 101, 100_000_000
# Loading a ruleset stops after this many mistakes.
ERRORS_SHOWN = 20
# The placements of all kinds together. A search lists them all, but checking a board does not.
PLACEMENTS = 250_000
# The cells of all the ways to lay the ships across joined sides, each of which is stored.
WRAPPED_CELLS = 200_000

# The seconds and the bytes that a search gets by default.
TIMEOUT = 30.0
MEMORY = 2 << 30
# The matches that a server keeps, unless it is told otherwise.
MATCHES = 10_000
# The folders of an editor's workspace that are searched for the uses of a name.
FOLDERS_SEARCHED = 20_000
