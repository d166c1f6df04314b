"""Words for a loop's items, such as "your ships afloat", and for what is said of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fleetrules.english import amounts, names
from fleetrules.english.amounts import Amount
from fleetrules.english.fixed_places import fixed_place
from fleetrules.english.phrases import Phrase, conjugated, counted, joined, paired
from fleetrules.english.predicates import (
    Predicate,
    about,
    is_about,
    is_variable,
    mutual,
    says_apart,
)
from fleetrules.english.speaker import Speaker
from fleetrules.model import terms as t
from fleetrules.model.terms import Clause, Const, Term, Type
from fleetrules.wording import listing, with_article

# The names of loops' items where "that ship" would be unclear. They are unlike columns' labels.
_LETTERS = "XYZWVU"
# What a word becomes before a definite group: "every ship", but "each of your ships".
_OF_A_SET = {"every": "each", "no": "none", "a": "one", "some": "at least one"}


@dataclass(frozen=True)
class Group:
    """The items of one loop for which its conditions hold.

    With `apart_from`, a condition that an item is not that one is said by the word "other". With
    `is_named`, the words say what the item is called in the rest of the sentence.
    """

    speaker: Speaker
    loop: Clause
    apart_from: Term | None = None
    is_named: bool = False

    @property
    def item(self) -> Term:
        sort = Type.PLACE if self.loop.over.type is Type.PLACES else Type.SHIP
        return t.Variable(self.loop.over.span, sort, self.loop.slots[0])

    @property
    def is_pairs(self) -> bool:
        return len(self.loop.slots) == 2

    @property
    def is_own(self) -> bool:
        return isinstance(self.loop.over, t.OwnFleet)

    def after(self, word: str) -> Phrase:
        """The group after "every", "each", "no", "a", "some" or "any"."""
        if self.is_pairs:
            word = {"every": "any", "each": "any"}.get(word, word)
            items = f"of {self.whole()}" if self._owner() else self.noun(is_plural=True)
            return Phrase(f"{word} two {items}", is_plural=True)
        if self._owner():
            return Phrase(f"{_OF_A_SET.get(word, word)} of {self.whole()}")
        noun = self.noun(is_plural=False)
        if word == "a":
            first, space, rest = noun.partition(" ")
            text = with_article(first) + space + rest
            return Phrase(text.replace("an other ", "another ", 1))
        return Phrase(f"{'at least one' if word == 'some' else word} {noun}")

    def each(self) -> Phrase:
        """One item after another, where each counts once."""
        if self.is_pairs:
            return Phrase(f"each pair of {self._owner()}{self.noun(is_plural=True)}")
        return self.after("each")

    def counted(self, amount: Amount) -> Phrase:
        if amount in (amounts.NONE, amounts.SOME, amounts.EVERY):
            return self.after("some" if amount == amounts.SOME else amount.words)
        if self.is_pairs:
            text = f"{amount.of('pair')} of {self._owner()}{self.noun(is_plural=True)}"
        elif self._owner():
            text = f"{amount.words} of {self.whole()}"
        else:
            text = f"{amount.words} {self.noun(amount.is_plural)}"
        return Phrase(text, amount.is_plural)

    def whole(self) -> Phrase:
        """All of the items: "the ships", or "your ships afloat"."""
        return Phrase(f"{self._owner() or 'the '}{self.noun(is_plural=True)}", is_plural=True)

    def as_a_place(self) -> Phrase:
        """All of the items, with the words for being on one of them."""
        whole, on = self.whole(), "on" if self.item.type is Type.SHIP else "in"
        if self._owner():
            return replace(whole, at=f"{on} one of {whole}", not_at=f"not {on} any of {whole}")
        if self.loop.conditions:  # To word them twice would double the work at each level.
            return replace(whole, at=f"{on} one of {whole}")
        return replace(whole, at=f"{on} {self.after('a')}")

    def number(self) -> Phrase:
        pairs = "pairs of " if self.is_pairs else ""
        return Phrase(f"the number of {pairs}{self._owner()}{self.noun(is_plural=True)}")

    def within(self) -> Speaker:
        """The speaker for the parts of the sentence that speak of the item by its name."""
        speaker = self.speaker
        for slot, name in zip(self.loop.slots, self._item_names(), strict=True):
            speaker = speaker.calling(slot, Phrase(name, at=self._at(name)))
        return speaker

    def _at(self, name: str) -> str:
        return f"on {name}" if self.item.type is Type.SHIP else ""

    def _item_names(self) -> list[str]:
        taken = sum(isinstance(key, int) for key in self.speaker.names)
        numbers = range(taken, taken + len(self.loop.slots))
        return [_LETTERS[n] if n < len(_LETTERS) else f"X{n}" for n in numbers]

    @property
    def _over(self) -> Term:
        over = self.loop.over
        return over.ships if isinstance(over, t.Pairs) else over

    def _lines(self) -> str | None:
        """ "row" or "column", if the loop is over all of those."""
        topology, over = self.speaker.ruleset.topology, self._over
        if isinstance(over, Const) and over.value in (topology.rows, topology.columns):
            return "row" if over.value == topology.rows else "column"
        return None

    def _owner(self) -> str:
        """The word before the noun, if the group is a definite set of things."""
        if isinstance(self._over, t.OwnFleet):
            return "your "
        return "" if isinstance(self._over, t.Fleet) or self._lines() else "the "

    def _head(self, is_plural: bool) -> str:
        speaker, over = self.speaker, self._over
        if isinstance(over, t.Fleet | t.OwnFleet):
            whose = speaker.enemy if isinstance(over, t.Fleet) else ""
            return whose + names.kinds_noun(speaker.ruleset, over.kinds, is_plural)
        if line := self._lines():
            return f"{line}s" if is_plural else line
        if isinstance(over, Const):
            parts = [fixed_place(speaker.ruleset, place) for place in over.value]
        elif isinstance(over, t.PlaceList):
            parts = list(map(speaker.say, over.places))
        else:
            return f"{'places' if over.type is Type.PLACES else 'ships'} among {speaker.say(over)}"
        return f"{counted(len(parts), 'place')} ({'; '.join(part.text for part in parts)})"

    def noun(self, is_plural: bool) -> str:
        """The noun with all that narrows it, such as "enemy ships afloat that lie on the edge"."""
        before, after, others = self._adjectives()
        said = [condition for condition in others if self.can_say(condition)]
        unsaid = [condition for condition in others if not self.can_say(condition)]
        words = [*before, self._head(is_plural), *after]
        if self.is_named or any(set(self.loop.slots) & each.free for each in unsaid):
            words.append(self._naming(is_plural))
        if said:
            phrases = [self.said_of_it(condition, is_plural) for condition in said]
            words.append(f"that {_all_of(phrases)}")
        if unsaid:
            clauses = list(map(self.within().say, unsaid))
            words.append(f"{'and ' if said else ''}for which {_all_of(clauses)}")
        return " ".join(words)

    def _adjectives(self) -> tuple[list[str], list[str], list[Term]]:
        """The words before the noun, those after it, and the conditions that need a verb."""
        before, after, others = list[str](), list[str](), list[Term]()
        for condition in self.loop.conditions:
            if self.apart_from and says_apart(condition, self.loop.slots[0], self.apart_from):
                before.insert(0, "other")
            elif not self.is_pairs and (adjective := _adjective(condition, self.loop.slots[0])):
                words, goes_before = adjective
                (before if goes_before else after).append(words)
            else:
                others.append(condition)
        return before, sorted(after), others

    def _naming(self, is_plural: bool) -> str:
        """The words that give the items their names, such as "(call it X)"."""
        called = listing(self._item_names())
        if self.is_pairs:
            return f"(call them {called}, in the order of the fleet)"
        return f"(call {'each' if is_plural else 'it'} {called})"

    def can_say(self, condition: Term) -> bool:
        """Whether `said_of_it` has words for the condition."""
        if self.is_pairs:
            return mutual(self.speaker, condition, *self.loop.slots) is not None
        return is_about(self.speaker, condition, self.item)

    def said_of_it(self, condition: Term, is_plural: bool) -> Phrase:
        if self.is_pairs:
            found = mutual(self.speaker, condition, *self.loop.slots)
            assert found
            return verb_phrase(self.speaker, found, is_plural=True)
        return said_of(self.speaker, condition, self.item, is_plural)


def _all_of(phrases: Sequence[Phrase]) -> Phrase:
    return paired(phrases, "and") if len(phrases) > 1 else phrases[0]


def _adjective(condition: Term, slot: int) -> tuple[str, bool] | None:
    """The words for a condition that needs no verb, and whether they go before the noun."""
    match condition:
        case t.Attribute(ship=ship) if is_variable(ship, slot):
            return condition.name, True
        case t.Not(operand=t.Attribute(name="sunk", ship=ship)) if is_variable(ship, slot):
            return "afloat", False
        case t.Compare(left=t.Attribute(name="size", ship=ship)) if is_variable(ship, slot):
            if amount := amounts.amount(condition):
                assert isinstance(condition.right, Const)
                forms = {"==": "of {}", ">=": "of {} or more", "<=": "of {} or fewer"}
                if form := forms.get(condition.operator):
                    return form.format(counted(condition.right.value, "cell")), False
                return f"of {amount.of('cell')}", False
    return None


def said_of(speaker: Speaker, condition: Term, subject: Term, is_plural: bool = False) -> Phrase:
    """What follows the subject, for a condition that `is_about` it."""
    if isinstance(condition, t.Logic):
        return paired(_each_said(speaker, condition.operands, subject, is_plural), condition.word)
    found = about(speaker, condition, subject)
    assert found
    return verb_phrase(speaker, found, is_plural)


def all_said_of(speaker: Speaker, condition: Term, subject: Term) -> Phrase:
    """The same at the end of a clause, where a list needs no "both" or "either"."""
    if isinstance(condition, t.Logic):
        return joined(_each_said(speaker, condition.operands, subject, False), condition.word)
    return said_of(speaker, condition, subject)


def _each_said(
    speaker: Speaker, conditions: Sequence[Term], subject: Term, is_plural: bool
) -> list[Phrase]:
    return [said_of(speaker, each, subject, is_plural) for each in conditions]


def verb_phrase(speaker: Speaker, predicate: Predicate, is_plural: bool) -> Phrase:
    if loop := predicate.loop:
        group = Group(speaker, loop, apart_from=predicate.subject)
        amount, word = predicate.amount, "a" if predicate.holds else "any"
        items = group.counted(amount) if amount else group.after(word)
        at = f"on {items}" if group.item.type is Type.SHIP else ""
        speaker = speaker.calling(loop.slots[0], Phrase(items.text, items.is_plural, at=at))
    rest = predicate.rest.format(*map(speaker.say, predicate.args))
    return Phrase(f"{conjugated(predicate.verb, is_plural, predicate.holds)} {rest}".rstrip())


def for_each(speaker: Speaker, loops: Sequence[Clause]) -> tuple[str, Speaker]:
    """Such as "each ship (call it X) and each row (call it Y)", and a speaker with those names."""
    parts = []
    for loop in loops:
        group = Group(speaker, loop, is_named=True)
        parts.append(group.each().text)
        speaker = group.within()
    return " and ".join(parts), speaker
