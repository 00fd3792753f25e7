"""Runs a fuzzing campaign: see docs/fuzzing.md.

Exit status: 0 nothing is open, 1 there are crashes, 2 the campaign could not be run.
"""

import argparse
import math
import multiprocessing
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from multiprocessing.pool import Pool

import processes
from engines import LIMITS, Slice, prune, run_slice
from project import Project, Target, Trouble
from status import Status
from store import SliceResult, Store, files_in
from triage import Group, triage

SHARES = {"libfuzzer": 3, "afl": 2, "msan": 1}
LONGEST_SLICE_SECONDS = 180
SHORT_SEED = 1
SHORT_RUNS = 4000
SHORT_SECONDS = 3


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def convert(text: str) -> float:
        value = kind(text)
        if not 0 < value < 1e6:
            raise ValueError
        return value

    convert.__name__ = "positive number"
    return convert


def read_options(project: Project, arguments: list[str]) -> argparse.Namespace:
    known = project.targets()
    parser = argparse.ArgumentParser(prog="tools/dev fuzz", epilog=__doc__.splitlines()[-1])
    parser.add_argument(
        "targets", nargs="*", metavar="TARGET", help=f"default: all of {', '.join(known)}"
    )
    parser.add_argument(
        "--minutes",
        type=positive(float),
        default=10,
        metavar="N",
        help="how long each job fuzzes (default 10)",
    )
    parser.add_argument(
        "--jobs",
        type=positive(int),
        default=os.cpu_count(),
        metavar="N",
        help="engines at a time (default: one for each processor)",
    )
    parser.add_argument(
        "--engine", action="append", choices=SHARES, help="only this one; may be repeated"
    )
    parser.add_argument(
        "--data", metavar="FOLDER", help="for the corpus and the crashes (default fuzz-data)"
    )
    parser.add_argument(
        "--until-crash",
        action="store_true",
        help="end a slice at its first crash, and start no further round",
    )
    parser.add_argument(
        "--short",
        action="store_true",
        help="seconds of libFuzzer with a fixed seed, from the seeds alone",
    )
    options = parser.parse_intermixed_args(arguments)
    for name in options.targets:
        if name not in known:
            parser.error(f"unknown target '{name}'; the targets are {', '.join(known)}")
    options.targets = [known[name] for name in dict.fromkeys(options.targets or known)]
    if options.short and (options.data or options.engine):
        parser.error("--short takes neither --data nor --engine")
    return options


def plan_rounds(options: argparse.Namespace) -> list[list[Slice]]:
    """Each round gives every engine a turn at every target. The corpus is pruned between them."""
    if options.short:
        return [
            [
                Slice(target, "libfuzzer", SHORT_SECONDS, True, SHORT_SEED, SHORT_RUNS)
                for target in options.targets
            ]
        ]
    pairs = [
        (target, engine)
        for engine in SHARES
        for target in options.targets
        if engine in (options.engine or SHARES) and (engine != "msan" or target.libc_only)
    ]
    if not pairs:
        raise Trouble("MemorySanitizer takes only the targets that need nothing but libc")
    # Several turns for each job, so that the jobs end at nearly the same time.
    pairs *= math.ceil((4 * options.jobs - 3) / len(pairs))
    unit = options.minutes * 60 * options.jobs / sum(SHARES[engine] for _, engine in pairs)
    count = math.ceil(unit * max(SHARES[engine] for _, engine in pairs) / LONGEST_SLICE_SECONDS)
    return [
        [
            Slice(target, engine, max(1, round(unit * SHARES[engine] / count)), options.until_crash)
            for target, engine in pairs
        ]
    ] * count


def build(project: Project, store: Store, targets: Sequence[Target], slices: list[Slice]) -> None:
    project.build("libfuzzer", targets)
    for engine in ("afl", "msan"):
        wanted = {piece.target for piece in slices if piece.engine == engine}
        if engine == "msan":
            wanted |= {
                target
                for target in targets
                for path in store.crashes(target.name)
                if path.name.startswith(engine)
            }
        if wanted:
            project.build(engine, wanted)


def run_numbered(
    project: Project, store: Store, numbered: tuple[str, Slice]
) -> tuple[str, SliceResult]:
    return numbered[0], run_slice(project, store, numbered[1])


def fuzz(
    project: Project,
    store: Store,
    options: argparse.Namespace,
    rounds: list[list[Slice]],
    pool: Pool,
) -> list[SliceResult]:
    """Returns the result of each slice, those before an interruption too."""
    plan = [f"{piece.target.name} {piece.engine} {piece.seconds}" for piece in chain(*rounds)]
    done = store.slices_done(plan)
    status = Status(store)
    if done:
        print(f"resuming after {len(done)} of {len(plan)} slices", flush=True)
    for number, pieces in enumerate(rounds):
        todo = [
            (str(key), piece)
            for key, piece in enumerate(pieces, number * len(pieces))
            if str(key) not in done
        ]
        results = pool.imap_unordered(partial(run_numbered, project, store), todo)
        while any(key not in done for key, _ in todo):
            try:
                key, result = results.next(timeout=1)
            except multiprocessing.TimeoutError:
                status.show(len(done), len(plan))
                continue
            status.clear()
            done[key] = result
            store.log_slice(result)
            store.save_progress(plan, done)
            print(
                f"[{len(done)}/{len(plan)}] {result['target']} with {result['engine']}: "
                f"{result['runs']} runs in {result['cpu_seconds']:.1f} CPU-seconds, "
                f"{len(result['crashes'])} crashes",
                flush=True,
            )
        if options.until_crash and any(result["crashes"] for result in done.values()):
            break
        if todo and not options.short:
            pool.map(partial(prune, project, store), options.targets, 1)
    return list(done.values())


def print_summary(store: Store, targets: Sequence[Target], results: list[SliceResult]) -> None:
    for engine in SHARES:
        own = [result for result in results if result["engine"] == engine]
        if own:
            print(
                f"{engine}: {sum(result['runs'] for result in own)} runs in "
                f"{sum(result['cpu_seconds'] for result in own) / 60:.1f} CPU-minutes"
            )
    sizes = (f"{target.name} {len(files_in(store.corpus(target.name)))}" for target in targets)
    print(f"corpus: {', '.join(sizes)}")
    print(
        f"what it reaches: tools/dev coverage --corpus {shlex.quote(os.path.relpath(store.root))}"
    )


def print_group(store: Store, target: Target, group: Group) -> None:
    command = [os.path.relpath(group.program), *LIMITS, os.path.relpath(group.smallest)]
    readable = store.folder("reports", target.name) / f"{group.smallest.name}.hex"
    print(
        f"\n{target.name}: {group.cause}\n"
        f"  inputs: {group.count}; the smallest has {group.smallest.stat().st_size} bytes\n"
        f"  reproduce: {shlex.join(command)}\n"
        f"  for fuzz/regressions: {os.path.relpath(readable)}"
    )


def campaign(project: Project, options: argparse.Namespace) -> int:
    store = Store(options.data or project.root / "fuzz-data" / ("short" if options.short else ""))
    store.lock()
    if options.short:
        for folder in ("corpus", "crashes"):
            shutil.rmtree(store.folder(folder))
        store.progress.unlink(missing_ok=True)
    store.harvest_leftovers()
    rounds = plan_rounds(options)
    build(project, store, options.targets, rounds[0])
    for target in options.targets:
        for seed in project.seeds(target):
            store.add_input(target.name, seed)
    with multiprocessing.get_context("fork").Pool(options.jobs, processes.become_worker) as pool:
        results = fuzz(project, store, options, rounds, pool)
        fresh = {name for result in results for name in result["crashes"]}
        groups = pool.map(partial(triage, project, store, fresh=fresh), options.targets, 1)
    store.progress.unlink(missing_ok=True)
    print_summary(store, options.targets, results)
    for target, own in zip(options.targets, groups, strict=True):
        for group in own:
            print_group(store, target, group)
    count = sum(map(len, groups))
    print(f"\nopen faults: {count}")
    return 1 if count else 0


def main(project: Project, arguments: list[str]) -> int:
    try:
        return campaign(project, read_options(project, arguments))
    except (Trouble, OSError) as trouble:
        print(f"tools/dev fuzz: {trouble}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\ntools/dev fuzz: interrupted; the same command resumes", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(Project(), sys.argv[1:]))
