"""A validator with a flaw of choice, for ships of 3, 2, 1 and 1 that never touch on 6×6.

As a program it speaks the Codeforces protocol. With a second argument, it judges one board by its
exit status.
"""

import sys

FLAWS = ["diagonals", "last row", "sizes", "far edge"]


def valid(rows, flaw):
    size = len(rows)
    left = {(r, c) for r in range(size) for c in range(size) if rows[r][c] in ("*", 1)}
    if flaw == "far edge" and any(c == size - 1 for _, c in left):
        return False
    sizes = []
    while left:
        blob = [left.pop()]
        for r, c in blob:
            near = {(r + y, c + x) for y in (-1, 0, 1) for x in (-1, 0, 1)}
            if flaw == "diagonals" or (flaw == "last row" and r >= size - 2):
                seen = size - 1 if flaw == "last row" else 0
                near = {(y, x) for y, x in near if y == r or x == c or max(y, r) < seen}
            blob += near & left
            left -= near
        straight = len({r for r, _ in blob}) == 1 or len({c for _, c in blob}) == 1
        if not straight and flaw != "sizes":
            return False
        sizes.append(len(blob))
    return sorted(sizes) == [1, 1, 2, 3]


if __name__ == "__main__":
    words = sys.stdin.read().split()
    if sys.argv[2:]:
        sys.exit(not valid(words, sys.argv[1]))
    for at in range(1, len(words), 6):
        print("YES" if valid(words[at : at + 6], sys.argv[1]) else "NO")
