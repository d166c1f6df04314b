"""The command's entry point."""

import signal


def main() -> None:
    # Ctrl-C during the imports would otherwise print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from fleetrules.cli import main as command

    signal.signal(signal.SIGINT, handler)
    command.main()


if __name__ == "__main__":
    main()
