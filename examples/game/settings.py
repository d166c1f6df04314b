"""A settings screen that writes fleetrules.toml. It holds no rule: `options()` has the choices."""

import json
import os
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import fleetrules

FILE = Path("fleetrules.toml")


class Refused(Exception):
    """A choice that is not made, with the reason."""


def load(entries, params):
    config = replace(fleetrules.Config.read(FILE), ruleset=tuple(entries), params=params)
    return fleetrules.load(config=config)


def show(entries, options):
    print("\n" + " + ".join(entries))
    for rule in options.house_rules:
        box = "x" if rule.chosen else "-" if rule.fits is False else " "
        print(f"  [{box}] {rule.name:<14}{rule.reason or rule.description}")
    for name, param in options.params["properties"].items():
        ends = f" ({param['minimum']} to {param['maximum']})" if "minimum" in param else ""
        print(f"  {name} = {json.dumps(param['default'])}: {param['title']}{ends}")


def toggled(entries, params, options, name):
    rule = next((rule for rule in options.house_rules if rule.name == name), None)
    if rule is None:
        raise Refused(f"There is no house rule named {name}.")
    if name in entries[1:]:
        entries = [entries[0], *(entry for entry in entries[1:] if entry != name)]
        left = load(entries, {}).params
        return entries, {key: value for key, value in params.items() if key in left}
    if rule.chosen:
        raise Refused(f"{name} is part of the game, or of another house rule.")
    if rule.fits is False:
        raise Refused(rule.reason)
    return [*entries, name], params


def with_param(params, options, line):
    name, _, value = map(str.strip, line.partition("="))
    if name not in options.params["properties"]:
        raise Refused(f"There is no param named {name}.")
    if name in fleetrules.Config.read(FILE).settings:
        raise Refused(f"{name} is set under [settings] in {FILE}, so change it there.")
    if not re.fullmatch(r"-?[0-9]{1,18}|true|false", value):
        raise Refused("A param is a whole number, or true or false.")
    return params | {name: value == "true" if value.isalpha() else int(value)}


def with_key(text, key, value):
    """The lines with another value for the key, or without it if that is None."""
    line = "" if value is None else f"{key} = {json.dumps(value, ensure_ascii=False)}"
    old = rf"""(?m)^[ \t]*{key}[ \t]*=[ \t]*(\[[^]#]*]|"[^"]*"|'[^']*'|[-+\w]+)"""
    if re.search(old, text):
        return re.sub(old if line else old + r"\n?", lambda _: line, text, count=1)
    lines = text.rstrip()
    blank_lines = text[len(lines) + 1 :]
    return f"{lines}\n{line}\n{blank_lines}" if lines else f"{line}\n"


def save(entries, params):
    """Changes only the values, and refuses if the file would then say anything else."""
    text = FILE.read_text(encoding="utf-8-sig")
    old = tomllib.loads(text)
    top, *tables = re.split(r"(?m)^(?=[ \t]*\[)", text)
    if params and "params" not in old:
        tables.append("\n[params]\n")
    parts = [with_key(top, "ruleset", entries)]
    for table in tables:
        if re.match(r"\s*\[\s*params\s*]", table):
            for key in old.get("params", {}) | params:
                table = with_key(table, key, params.get(key))
        parts.append(table)
    text = "".join(parts)
    wanted = old | {"ruleset": entries, "params": params}
    try:
        is_right = {"params": {}} | tomllib.loads(text) == wanted
    except tomllib.TOMLDecodeError:
        is_right = False
    if not is_right or "tool" in old:
        raise Refused(f"{FILE} is laid out in a way that this program cannot keep, so edit it.")
    # A full disk must not leave half a file.
    draft = FILE.resolve().with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(FILE.resolve())


def main():
    if os.environ.get("FLEETRULES_RULESET"):
        raise SystemExit(f"FLEETRULES_RULESET outranks {FILE}, so unset it first.")
    config = fleetrules.Config.read(FILE)
    listed = config.ruleset if isinstance(config.ruleset, tuple) else [config.ruleset or "classic"]
    entries, params = list(map(str, listed)), dict(config.params)
    options = load(entries, params).options()
    show(entries, options)
    while line := input("A house rule to turn on or off, NAME = VALUE, or Enter to end: ").strip():
        try:
            if "=" not in line:
                choice = toggled(entries, params, options, line)
            else:
                choice = entries, with_param(params, options, line)
            rules = load(*choice)
            save(*choice)
        except (Refused, fleetrules.InputError) as error:
            print(error)
            continue
        (entries, params), options = choice, rules.options()
        show(entries, options)
        print(f"Saved in {FILE}.")


if __name__ == "__main__":
    try:
        main()
    except (EOFError, KeyboardInterrupt):
        print()
    except (fleetrules.FleetrulesError, OSError) as error:
        raise SystemExit(error) from None
