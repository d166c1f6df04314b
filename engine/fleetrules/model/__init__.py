"""The immutable objects that stand for rules. The package `language` makes them from text.

syntax.py has what a file says, as written. terms.py has expressions once their types are checked,
and ruleset.py the finished `Ruleset`, which the rest of the engine reads. Read ruleset.py first.
words.py lists the words of the language.
"""
