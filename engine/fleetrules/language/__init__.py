"""The rule language: from the text of rule files to a `Ruleset`, and from syntax back to text.

Read resolve.py first. It runs the passes of a load in this order:

1. sources.py finds the files, and recovery.py parses each into a syntax tree.
2. extends.py merges a file with those that it extends, and overrides.py adds outside values.
3. names.py works out what each name stands for.
4. typecheck/ turns expressions into terms, as the board, fleet, rules and shots are built.

evaluate.py defines what a term means, and printer.py writes syntax as text. A pass that finds a
mistake records it in the `Scope` and goes on, so that one load reports many mistakes.
"""
