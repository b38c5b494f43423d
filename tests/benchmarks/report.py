"""Runs the benchmarks and prints a table. A missed target is reported, and fails nothing."""

import sys

from playwright.sync_api import sync_playwright

from benchmarks import (
    cell,
    collect,
    inputs,
    live,
    packages,
    pages,
    patches,
    solvers,
    start,
    tables,
    wide_tables,
)
from boundarylab.site.builder import built_site
from support.browsers import launch
from support.hosting import hosted

BENCHMARKS = {
    "start": start.run,
    "pages": pages.run,
    "inputs": inputs.run,
    "threshold": inputs.run_threshold,
    "memory": inputs.run_memory,
    "live": live.run,
    "tables": tables.run,
    "wide": wide_tables.run,
    "packages": packages.run,
    "collect": collect.run,
    "solvers": lambda browser, host: solvers.run(),
    "cell": lambda browser, host: cell.run(),
    "patches": lambda browser, host: patches.run(),
}


def run_benchmarks(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from: {', '.join(BENCHMARKS)}.")
    with hosted(built_site(), compress=True) as host, sync_playwright() as playwright:
        browser = launch(playwright)
        print(f"Chromium {browser.version}. Medians, with the range over the rounds.")
        for name in names or BENCHMARKS:
            print(f"\n## {name}\n\n| Measure | Result | Target |\n|---|---|---|", flush=True)
            for measure, value, target, met in BENCHMARKS[name](browser, host):
                print(
                    f"| {measure} | {value} | {target}{'' if met else ' **missed**'} |", flush=True
                )
        browser.close()
    return 0
