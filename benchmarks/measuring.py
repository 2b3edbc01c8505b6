"""Figures, and the clocks that give them."""

import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

POLYSEME = (sys.executable, "-m", "polyseme")

_SIMD = re.compile(r"sse4\.2|avx2?|avx512f|avx(512)?vnni|amx-int8|neon|dotprod|sve2?")

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Figure:
    name: str
    """What was measured, with its unit."""
    ours: float
    peer: str = ""
    theirs: float | None = None
    lower_is_better: bool = False

    def row(self) -> str:
        if self.theirs is None:
            return f"| {self.name} | {_rounded(self.ours)} | | |"
        pair = (self.theirs, self.ours) if self.lower_is_better else (self.ours, self.theirs)
        ratio = _rounded(pair[0] / pair[1]) if pair[1] > 0 else ""
        peer = f"{self.peer}: {_rounded(self.theirs)}"
        return f"| {self.name} | {_rounded(self.ours)} | {peer} | {ratio} |"


def processor() -> str:
    """Its name and vector instructions, on which speeds and the last digits of scores depend."""
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    name = named[1] if named else platform.processor() or platform.machine()
    features = (feature for feature, is_there in get_host_cpu_features().items() if is_there)
    vectors = ", ".join(sorted(filter(_SIMD.fullmatch, features)))
    return f"{name} ({get_host_cpu_name()}), {os.cpu_count()} cores, with {vectors}"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*command: str | Path, repeats: int = 3) -> tuple[float, float]:
    """The best wall time of a whole process, and its peak memory in megabytes."""
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    runs = [subprocess.check_output(launch).split() for _ in range(repeats)]
    return min((float(elapsed), float(memory)) for elapsed, memory in runs)


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
