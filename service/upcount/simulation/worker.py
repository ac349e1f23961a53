"""The process that plays one simulation for the service: a pickled job comes in, and JSON goes out."""

import os
import pickle
import sys

import msgspec

from upcount.simulation.simulate import simulate


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)  # tables come first
    fights, runs, seed, seconds = pickle.load(sys.stdin.buffer)
    sys.stdout.buffer.write(msgspec.json.encode(simulate(fights, runs=runs, seed=seed, seconds=seconds)))
    sys.stdout.flush()
    os._exit(0)  # the service waits for the exit, which tidying up would delay


if __name__ == "__main__":
    main()
