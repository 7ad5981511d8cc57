"""Runs `measure(results)` of every bench_*.py, or of those whose name holds a given word."""
import importlib
import sys
from pathlib import Path

from harness import Results


def main(words):
    results = Results()
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        if not words or any(word in path.stem for word in words):
            print(f"\n{path.stem.removeprefix('bench_')}", flush=True)
            importlib.import_module(path.stem).measure(results)
    if results.rows:
        results.print_table()
    print(f"\n{results.missed} targets missed")
    return 1 if results.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
