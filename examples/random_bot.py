"""A UGI bot that plays every Outback game with no rules code. Copy it, and change choose().

outback match jackaroo 'ugi:cmd=python3 examples/random_bot.py' greedy
"""

import random
import sys


def choose(view: str, legal: list[str], rng: random.Random) -> str:
    """Pick one of the legal moves. `view` is the position as this seat sees it."""
    return rng.choice(legal)


def main() -> None:
    rng = random.Random()
    view = ""
    legal: list[str] = []
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name Random")
                # This asks for the `view` and `legal` lines.
                print("option name LegalMoves type check default true")
                print("ugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "Seed", "value", seed]:
                rng.seed(int(seed))
            case ["view", *position]:
                view = " ".join(position)
            case ["legal", *moves]:
                legal = moves
            case ["go", *_]:
                print("bestmove", choose(view, legal, rng) if legal else "none")
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
