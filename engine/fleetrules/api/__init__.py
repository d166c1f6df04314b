"""The public interface of the library, which the command line and the server use too.

`exports.py` lists what `import fleetrules` gives. Read `loading.py` first, whose `load` returns a
`Rules`, and then `rules.py`, which has everything that can be asked of one. The other files turn
callers' arguments into what the layers below take.
"""
