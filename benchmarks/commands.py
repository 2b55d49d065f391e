"""`textclf train` and `textclf predict` on 25,000 rows and on 250,000, and just past their limits.

    python -m benchmarks.commands scaling
    python -m benchmarks.commands limits

Each command runs in a process of its own, so its processor time and peak memory include starting Python.
The rows are the sentences of `benchmarks.scaling`. The goal is at most 12×. The limits are tried with the
address space capped at 2 GB. It needs Linux.
"""

import argparse
import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import growth, print_table

SIZES = (25_000, 250_000)
WRITE = "from benchmarks.commands import write_sentences; import sys; write_sentences(sys.argv[1])"


def write_sentences(folder: str) -> None:
    """Write a file of each size."""
    from benchmarks.scaling import sentences

    table = sentences()
    for size in SIZES:
        table[:size].to_csv(Path(folder, f"{size}.csv"), index=False)


def run(*arguments: object, cap: int = resource.RLIM_INFINITY) -> tuple[float, float, str]:
    """Return a command's processor seconds, its peak megabytes, and its error if it failed."""
    command = [sys.executable, "-m", "textclf_tools.cli", *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
    ) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3, said.splitlines()[-1] if status else ""


def scaling(folder: Path) -> Iterator[dict[str, str]]:
    """Train on each file, and label it."""
    subprocess.run(
        [sys.executable, "-c", WRITE, folder], check=True
    )  # a child's peak starts from its parent's
    commands = {
        "train": lambda n: ("train", folder / f"{n}.csv", "--out", folder / f"{n}.model"),
        "predict": lambda n: ("predict", folder / f"{n}.model", folder / f"{n}.csv", "--out", folder / "out"),
    }
    for name, arguments in commands.items():
        seconds, megabytes, errors = zip(*(run(*arguments(size)) for size in SIZES), strict=True)
        assert not any(errors), errors
        yield {"command": name} | growth(seconds, megabytes)


def limits(folder: Path) -> Iterator[dict[str, str]]:
    """Try to train on a file that is past each limit."""
    files = {
        "101 MB": (f"{'word ' * 200},{i % 2}\n" for i in range(101_000)),
        "20 million tiny rows": (f"a,{i % 2}\n" * 1000 for i in range(20_000)),
        "90 million cells": (f"a,{i % 2}{',' * 9000}\n" for i in range(10_000)),
        "90 million characters": (f"{'word ' * 18}{i},{i % 2}\n" for i in range(950_000)),
        "1,000 classes": (f"text {i},{i % 1000}\n" for i in range(250_000)),
    }
    for name, lines in files.items():
        with (folder / "large.csv").open("w") as file:
            file.write("text,label\n")
            file.writelines(lines)
        seconds, megabytes, error = run(
            "train", folder / "large.csv", "--out", folder / "model", cap=2 * 10**9
        )
        yield {"file": name, "seconds": f"{seconds:.1f}", "peak MB": f"{megabytes:.0f}", "message": error}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["scaling", "limits"])
    part = {"scaling": scaling, "limits": limits}[parser.parse_args().part]
    with TemporaryDirectory() as folder:
        print_table(part(Path(folder)))


if __name__ == "__main__":
    main()
