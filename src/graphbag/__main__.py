"""The process that runs one command."""

import atexit
import gc


def run() -> None:
    # Imports make many objects and no garbage. Collecting as usual, and once more at exit, would
    # add a second to each command that computes.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from graphbag.cli import main

    main()


if __name__ == "__main__":
    run()
