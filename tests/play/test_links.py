"""The pairs that keep a long game from overflowing a browser's stack when it is dropped."""

import inspect

from fleetrules.play.links import FlatPair
from fleetrules.play.log import items


def test_a_long_list_is_freed_without_recursion_and_a_shared_past_stays():
    depths = []

    class Item(int):
        def __del__(self):
            depths.append(len(inspect.stack(0)))

    linked = None
    for number in range(60):
        linked = FlatPair((linked, Item(number)))
        if number == 9:
            shared = linked
    del linked
    assert len(depths) == 50
    assert max(depths) - min(depths) <= 1
    assert items(shared) == list(range(10))
