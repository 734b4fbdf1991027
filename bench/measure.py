"""Running commands and measuring them."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
Env = Mapping[str, str] | None
# A child's peak memory starts at its parent's, so each command is started by a tiny process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_DUP2, 2, 1)]
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Cost:
    """`memory` is the peak of the largest process, in bytes."""

    seconds: float
    memory: int


def python(*args: object, env: Env = None, cwd: Path = CHECKOUT) -> Cost:
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT / "tools"), **(env or {})}
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, args)]
    run = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=cwd)
    if run.returncode:
        sys.exit(f"python {' '.join(map(str, args))} failed:\n{run.stderr[-3000:]}")
    seconds, peak = run.stdout.split()
    return Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))


def gitnomic(game: Path, *args: object, env: Env = None) -> Cost:
    return python("-m", "gitnomic", "-C", game, *args, env=env)


def side_by_side(first: Callable[[], Cost], second: Callable[[], Cost], times: int) -> list[Cost]:
    """The times of the round with the median ratio, and the peaks of all, after a warm-up.

    A shared machine's speed changes from one second to the next, so only neighbours compare well.
    """
    rounds = [(first(), second()) for _ in range(times + 1)][1:]
    middle = sorted(rounds, key=lambda pair: pair[0].seconds / pair[1].seconds)[times // 2]
    return [Cost(middle[n].seconds, max(pair[n].memory for pair in rounds)) for n in (0, 1)]


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(c.seconds for c in costs), max(c.memory for c in costs))


def bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def fullest(folder: Path) -> int:
    """The most files in any one folder, git's own aside."""
    return max(len(files) for path, _, files in os.walk(folder) if ".git" not in Path(path).parts)
