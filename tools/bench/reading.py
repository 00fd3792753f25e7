"""Counts the instructions of each command that has a budget, and of other readers beside them."""

import argparse
from pathlib import Path

from budget import BUDGETS, Budget
from readers import WORKLOADS, Result, counted_traces, given_traces, instructions_per_record
from readers_report import Row


def measure_command(options: argparse.Namespace, folder: Path, budget: Budget) -> Result:
    command = budget.command_in(options.build)
    counts = {}
    for name in options.workload or WORKLOADS:
        traces = counted_traces(options.build, name, options.seed, folder, budget.size)
        counts[name] = instructions_per_record(options.build, command, traces)
    for path in options.trace:
        traces = given_traces(options, folder, path)
        counts[path.name.split(".")[0]] = instructions_per_record(options.build, command, traces)
    return {"command": budget.label, "instructions_per_record": counts, "budgets": budget.most}


def measure_reading(options: argparse.Namespace, folder: Path) -> list[Result]:
    others = [Budget(label, (str(Path(path).resolve()),), {}) for label, path in options.beside]
    return [measure_command(options, folder, budget) for budget in (*BUDGETS, *others)]


def reading_row(result: Result) -> Row:
    row = {"Instructions per record (budget)": result["command"]}
    for name, count in result["instructions_per_record"].items():
        most = result["budgets"].get(name)
        row[name] = f"{count:.0f}" + (f" ({most})" if most else "")
    return row
