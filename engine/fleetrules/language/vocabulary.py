"""The type of each built-in value, function and attribute, gathered from model/words.py.

Name resolution, hints and completion look words up here.
"""

from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Reads, Type

# Each value's type, and what it looks at.
VALUES = {
    **dict.fromkeys(("ships", "decoys"), (Type.SHIPS, Reads.FLEET)),
    **{word: t.SCENE_VALUES[word] for word in words.SHOT_VALUES},
    "land": (Type.PLACE, Reads.NOTHING),
    **{word: (constant.type, Reads.NOTHING) for word, constant in words.CONSTANTS.items()},
    **dict.fromkeys(("true", "false"), (Type.TRUTH, Reads.NOTHING)),
}
# The words that take values in brackets, or a drawing.
CALLS = {
    **{word: signatures[0].result for word, signatures in words.FUNCTIONS.items()},
    **{word: result for word, (_, result) in words.FOLDS.items()},
    "pairs": Type.PAIRS,
    "map": Type.PLACE,
}
# The words that follow a dot.
ATTRIBUTES = words.ATTRIBUTES | dict.fromkeys(words.BOUNDS, Type.NUMBER) | words.SHOT_ATTRIBUTES
