"""Runs every unit test program and end-to-end test file, or those whose path holds a given word."""
import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from e2e.support import BUILD, ROOT

TIME_LIMIT = 600


def run_file(source):
    if source.suffix == ".c":
        command, folder = [BUILD / "asan" / source.relative_to(ROOT).with_suffix("")], ROOT
    else:
        command, folder = [sys.executable, "run_file.py", source.stem], source.parent
    start = time.monotonic()
    done = subprocess.run(["timeout", str(TIME_LIMIT), *command], cwd=folder, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    counts = count_cmocka(done.stdout) if source.suffix == ".c" else count_unittest(done.stdout)
    skips = re.findall(r"(?m)^skip .*", done.stdout)
    # A crash, a leak or a file without tests fails although no single test did.
    if done.returncode or not (counts.total() or skips):
        counts["failed"] = max(counts["failed"], 1)
    print(f"{'FAIL' if counts['failed'] else 'ok  '} {source.relative_to(ROOT)}: "
          f"{counts['passed']} passed in {time.monotonic() - start:.1f} s"
          + ("\n" + done.stdout if counts["failed"] else ""), flush=True)
    return counts, skips


def count_cmocka(output):
    # cmocka's skip() can give no reason, so it counts as a failure.
    passed = output.count("[       OK ]")
    return Counter(passed=passed, failed=output.count("[ RUN      ]") - passed)


def count_unittest(output):
    def number(pattern):
        return sum(int(found) for found in re.findall(pattern, "\n".join(output.split("\n")[-5:])))

    failed, skipped = number(r"(?:failures|errors)=(\d+)"), number(r"skipped=(\d+)")
    return Counter(passed=max(number(r"Ran (\d+) test") - failed - skipped, 0), failed=failed)


def main(words):
    sources = [*sorted(ROOT.glob("tests/e2e/test_*.py")),
               *sorted(ROOT.glob("tests/unit/**/test_*.c"))]
    sources = [source for source in sources
               if not words or any(word in str(source.relative_to(ROOT)) for word in words)]
    total, skips = Counter(), []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for counts, lines in pool.map(run_file, sources):
            total.update(counts)
            skips += lines
    if skips:
        print(*skips, f"{len(skips)} skipped", sep="\n")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] or not sources else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
