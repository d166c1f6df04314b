"""Subclasses of Typer's command and group, which change four things.

- `--help` shows no type beside a flag, since a flag takes no value.
- An argument that starts like a negative number, such as the cell `-1,2`, is not an option.
- A second `-r` is an error, if the command takes only one ruleset.
- The message for a wrong choice does not begin with pydantic's "Value error".
"""

import re
from typing import Any

from typer import BadParameter
from typer.core import TyperCommand, TyperGroup

from fleetrules import InputError

_NEGATIVE = re.compile(r"-\.?\d")


def _plain_flags(params: list[Any]) -> list[Any]:
    for param in params:
        if getattr(param, "is_flag", False):
            param.metavar = ""
    return params


class Command(TyperCommand):
    """A command with all four changes."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        names = {
            name for param in self.get_params(ctx) for name in param.opts + param.secondary_opts
        }
        unknown = [
            a for a in args if a.startswith("-") and a.partition("=")[0] not in {"-", *names}
        ]
        # Any other unknown option is still reported as one.
        ctx.ignore_unknown_options = bool(unknown) and all(map(_NEGATIVE.match, unknown))
        self._refuse_a_second_ruleset(ctx, args)
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:
            error.message = error.message.removeprefix("Value error, ")
            raise

    def _refuse_a_second_ruleset(self, ctx: Any, args: list[str]) -> None:
        single = [p for p in self.params if "--rules" in p.opts and not p.multiple]
        if single and not ctx.resilient_parsing:
            _, _, given = self.make_parser(ctx).parse_args(args=list(args))
            if given.count(single[0]) > 1:
                raise InputError(
                    "this command takes one ruleset; to add house rules to a game, join them with "
                    "`+`, as in -r classic+salvo"
                )


class Group(TyperGroup):
    """A group of commands, whose `--help` shows no type beside a flag."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))
