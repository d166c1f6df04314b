"""Which facts about the library and the JSON output the user docs show, and so promise."""

import re

from markdown_it import MarkdownIt

_FOR_MAINTAINERS = {"architecture.md", "developing.md"}


class Manual:
    """The code that the README and the manual of a checkout show, in examples and in prose."""

    def __init__(self, checkout):
        pages = [checkout / "README.md", *sorted((checkout / "docs").glob("*.md"))]
        texts = [p.read_text(encoding="utf-8") for p in pages if p.name not in _FOR_MAINTAINERS]
        blocks = [block for text in texts for block in MarkdownIt().parse(text)]
        tokens = [token for block in blocks for token in block.children or [block]]
        self._code = "\n".join(t.content for t in tokens if t.type in ("code_inline", "fence"))
        self._words = set(re.findall(r"\w+", self._code))

    def shows_call(self, fact):
        """Whether it shows a fact of `surface.library` or `surface.environments`."""
        subject, verb, rest = fact.split(" ", 2)
        names = re.findall(r"\w+", subject)
        if not self._words.issuperset(names):
            return False
        if verb == "has":
            return rest.partition(":")[0] in self._words
        if verb not in ("takes", "needs"):
            return True
        calls = re.findall(rf"\b{names[-1]}\(([^)\n]*)", self._code)
        is_class = names[-1][0].isupper()
        if is_class and not calls:
            return False
        # What a call needs is no promise. It is kept so that a new demand can be told from it.
        if verb == "needs":
            return True
        if rest.startswith("argument "):
            return any(call and call.count(",") >= int(rest.split()[1]) for call in calls)
        parameter = re.match(r"\w+", rest)[0]
        by_position = any(re.search(rf"\b{parameter}\b(?!=)", call) for call in calls)
        by_name = re.search(rf"\b{parameter}=|^{parameter}$", self._code, re.MULTILINE)
        return by_position or (rest.endswith("=") and bool(by_name))

    def shows_field(self, fact):
        """Whether it shows a fact of `surface.json_fields`."""
        path = fact.partition(": $")[2].partition(" ")[0]
        return self._words.issuperset(set(re.findall(r"\w+", path)) - {"N"})
