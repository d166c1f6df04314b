"""Battleship for two at one keyboard. It holds no rule: fleetrules.toml chooses them."""

import fleetrules


def hand_over(name):
    input("\n" * 50 + f"{name}, take the keyboard and press Enter. ")


def place(rules, name):
    hand_over(name)
    ships = []
    kinds = [kind for kind in rules.to_json()["fleet"] if kind["max"]]
    print("Kinds:", ", ".join(f"{kind['kind']} ({kind['max']})" for kind in kinds))
    print("Give a kind and its cells, its two ends, or a start and `h` or `v`.")
    while line := input(f"{name}, type a ship, or Enter to place the rest at random: ").strip():
        try:
            rules.check(line, partial=True)  # This raises if the line is no ship at all.
            report = rules.check("\n".join([*ships, line]), partial=True)
        except fleetrules.InputError as error:
            print(error)
            continue
        ships += [line] if report.valid else []
        print("; ".join(violation.message for violation in report.violations) or "Placed.")
    return rules.sample(given="\n".join(ships) or None)[0]


def draw(view):
    geometry = view.geometry
    heading = "".join(f"{label:>3}" for label in geometry.columns)
    print(f"\n   {heading}   {heading}")
    for n, (own, target) in enumerate(zip(view.own_chart(), view.target_chart(), strict=True)):
        shift = " " * (geometry.cell_shape == "hex" and n % 2)
        print(f"{geometry.rows[n]:>3}{shift}  {'  '.join(own)}     {'  '.join(target)}")
    print(*(text for seen in view.received[-1:] for text in seen.told))
    # What is said as a turn starts, such as the roll of a die, comes with no move.
    print(*(heard.say for said in view.fired[-1:] if not said.moves for heard in said.replies))


def main():
    rules = fleetrules.load()
    names = ["Player 1", "Player 2"]
    if rules.players != len(names):
        raise SystemExit(f"This program is for two players, and {rules.name} has {rules.players}.")
    print(f"{rules.name}: {rules.description}")
    fleets = [place(rules.for_player(player), name) for player, name in enumerate(names)]
    game = fleetrules.Game(rules, *fleets)
    seated = 1
    while not game.over:
        view = game.view(game.turn)
        if view.player != seated:
            input("Press Enter to end your turn. ")
            hand_over(names[seated := view.player])
        draw(view)
        try:
            move = input(f"{names[view.player]}, your move (such as {view.legal_moves[-1]}): ")
            for heard in game.fire(move):
                print(f"{heard.cell or 'A shot'}: {heard.say}")
        except fleetrules.MoveError as error:
            print(error)
    print("It is a draw." if game.winner is None else f"{names[game.winner]} wins.")


if __name__ == "__main__":
    try:
        main()
    except (EOFError, KeyboardInterrupt):
        print()
    except fleetrules.FleetrulesError as error:
        raise SystemExit(error) from None
