"""Where the program starts."""

import signal


def start() -> None:
    """Ctrl+C ends the process at once. As an exception, it would print a traceback from any import."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from explorer.cli.app import main

    main()


if __name__ == "__main__":
    start()
