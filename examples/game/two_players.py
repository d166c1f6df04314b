"""Battleship for two at one keyboard. It holds no rule: fleetrules.toml chooses them."""

import fleetrules


def place(rules, name):
    ships = []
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
    for text in (text for seen in view.received[-1:] for text in seen.told):
        print(f"They say: {text}")


def main():
    rules = fleetrules.load()
    print(f"{rules.name}: {rules.description}")
    names = ["Player 1", "Player 2"]
    game = fleetrules.Game(rules, *(place(rules, name) for name in names))
    while not game.over:
        view = game.view(game.turn)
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
    except (EOFError, KeyboardInterrupt, fleetrules.FleetrulesError) as error:
        raise SystemExit(f"\n{error}") from None
