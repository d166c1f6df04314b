"""The manual's tables of words. Run as a module, this writes them anew from grammar/words.toml."""

import re

from fleetrules.editing.glossary import tables
from tests.fixtures import ROOT

PAGES = [ROOT / "docs/language.md", ROOT / "docs/shots.md"]
TABLE = re.compile(r"^(<!-- words\.toml: (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)


def _table(name):
    head, *rows = ([cell.replace("|", r"\|") for cell in row[1:]] for row in tables()[name])
    head_line, *lines = (f"| {' | '.join(row)} |\n" for row in (head, *rows))
    return "".join([head_line, "|---" * len(head) + "|\n", *lines])


def renewed(text):
    return TABLE.sub(lambda found: found[1] + _table(found[2]), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(renewed(page.read_text(encoding="utf-8")), encoding="utf-8")
