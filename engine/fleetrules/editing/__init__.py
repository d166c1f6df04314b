"""Help for editing rule files: completion, hover, colouring, errors, references and rename.

The language server in `lsp` and the playground both use it, and it knows neither's protocol. It
works on unfinished files too. Positions count characters from 0. Read document.py first.
"""
