"""Run the comparisons, each in a process of its own, and print a table of ratios."""

import argparse
import importlib
import subprocess
import sys

SUITES = ["live", "book", "gaussian", "naive", "lessons", "building", "homework", "exam"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", choices=SUITES, help="run only this one")
    if suite := parser.parse_args().suite:
        for work, measured, target, met in importlib.import_module(suite).run():
            print(f"| {work} | {measured} | {target} | {'yes' if met else 'no'} |", flush=True)
    else:
        print("| Work | Measured | Target | Met |\n|---|---|---|---|", flush=True)
        sys.exit(max([subprocess.call([sys.executable, __file__, name]) != 0 for name in SUITES]))
