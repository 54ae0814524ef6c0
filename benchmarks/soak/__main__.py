"""Can the daemon be left running? Run `python -m benchmarks.soak [CHECK...]`, by default all.

Each check starts its own daemons on loopback, and prints its figures with pass or fail.
"""

import os
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.soak import connections, files, kills, mixed, neighbours, overload, stalls
from benchmarks.soak.rig import Rig, build_sample

CHECKS = {
    "swaps": files.swaps,
    "damage": files.damage,
    "worker": kills.worker,
    "replica": kills.replica,
    "hung": stalls.hung,
    "descriptors": stalls.descriptors,
    "overload": overload.overload,
    "connections": connections.stalled_connections,
    "uploads": connections.uploads,
    "neighbours": neighbours.neighbours,
    "idle": overload.idle_streams,
    "mixed": mixed.mixed,
}


@click.command(help=__doc__)
@click.argument("checks", nargs=-1, type=click.Choice(list(CHECKS)))
@click.option(
    "--index",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Serve a copy of this index.  [default: the sample]",
)
@click.option(
    "--scale",
    type=click.FloatRange(0.001, 10),
    default=1.0,
    help="Multiplies counts and durations. 0.1 is a quick run.",
)
def main(checks: tuple[str, ...], index: Path | None, scale: float) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    for name in [name for name in os.environ if name.startswith("APIKIN_")]:
        del os.environ[name]  # settings for a real daemon must not reach these
    failures = 0
    with TemporaryDirectory(prefix="apikin-soak-") as temporary:
        folder = Path(temporary)
        index = index or build_sample(folder / "first.lmdb")
        rig = Rig(folder, index, build_sample(folder / "second.lmdb"), scale)
        for name in checks or CHECKS:
            print(name, flush=True)
            for passed, figures in CHECKS[name](rig):
                print(f"  {'pass' if passed else 'FAIL'}  {figures}", flush=True)
                failures += not passed
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
