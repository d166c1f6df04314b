"""The command line, which is a thin layer over the library's public interface.

Read `main.py` first. Each command is a function in the file of the same name, and Typer shows that
function's docstring as its help. The commands share the options in `options.py`, and print through
`output.py`.
"""
