"""Builds that outgrow --memory: five and a hundred million remarks. Needs 35 GB of disk."""
import json
import shutil
import subprocess
import sys
import time
from contextlib import closing

import prediction
from bench_farm import free_port, running, summary
from bench_site import first_answer, opening_time, within
from bench_snapshot import QUESTIONS, peak_of
from harness import OPTMILL, ROOT, finish, peaks, scratch, seconds, seconds_in_turn, start
from remark_inputs import (analyze, edit_one_in_a_hundred, giant, hundred_million, linked_copy,
                           remark_counts, tenfold, tenfold_changed)

sys.path.append(str(ROOT / "tests/e2e"))
from browser import Browser  # noqa: E402


def bounded(results, what, command, limit):
    """Returns the seconds that it took."""
    began = time.perf_counter()
    coordinator, *workers = peaks(command, pause=0.05)
    took = time.perf_counter() - began
    results.under(f"{what}, in {took:.1f} s: the coordinator", coordinator, limit)
    results.under("its largest worker", max(workers), limit)
    return took


def same_reports(one, other):
    return not subprocess.run(["diff", "-rq", "-x", "run", one, other]).returncode


def measure_share(results, folder):
    """With remote workers that share the inputs and the work folder."""
    endpoint, keys, out = f"tcp://127.0.0.1:{free_port()}", folder / "keys", folder / "farm"
    finish(start([OPTMILL, "keygen", keys]), (0,))
    with running(OPTMILL, "worker", "--connect", endpoint, "-j2", "--key", keys / "worker.key",
                 "--root", tenfold(), "--work-dir", folder):
        finish(start(analyze(tenfold(), out, "-j0", "--listen", endpoint, "--min-workers=2",
                             "--key", keys / "coordinator.key", "--work-dir", folder)), (0,))
    own = prediction.coordinator_seconds(out)
    share = own / (own + sum(map(prediction.cpu_us, summary(out)["workers"])) / 1e6)
    results.check("the coordinator's share of all CPU time, on a farm", f"{share:.1%}", "5%",
                  share <= 0.05)


def measure_nights(results, folder):
    build = linked_copy(tenfold(), folder / "build")
    cached = analyze(build, folder / "night", "--cache", folder / "cache", "--work-dir", folder)
    cold = seconds(cached, runs=1)
    results.note("a night with a cache and no file changed",
                 f"{cold / seconds(cached, runs=3):.1f} times faster than a cold one")
    nights = iter(range(3))
    warm = seconds(cached, runs=3, before=lambda: edit_one_in_a_hundred(build, next(nights)))
    results.faster("one with 1% of files changed", warm, cold, 5)
    tasks = summary(folder / "night")["reduce_cache"]
    results.note("its reduce tasks that were run", f"{tasks['misses']} of {sum(tasks.values())}")
    diff = [OPTMILL, "diff", folder / "split", folder / "night", "-o", folder / "diff",
            "--work-dir", folder]
    bounded(results, "diff of the first and the last of those nights", diff, 256 << 20)


def bounded_diff(results, what, old, new, folder):
    """Returns how many optimizations were lost."""
    bounded(results, f"diff {what}, --memory 256M",
            [OPTMILL, "diff", old, new, "-o", folder / "diff", "--memory=256M", "--work-dir",
             folder], 256 << 20)
    return json.loads((folder / "diff/diff.json").read_text())["counts"]["lost"]


def measure_other_commands(results, folder):
    flags = "--memory=256M", "--work-dir", folder
    finish(start(analyze(tenfold_changed(), folder / "changed", "--format=json")), (0,))
    lost = bounded_diff(results, "with a build in which nearly all functions differ",
                        folder / "split", folder / "changed", folder)
    results.note("its lost optimizations", f"{lost:,}")
    (folder / "opt-diff").mkdir()
    bounded(results, "opt-diff of those two builds, --memory 256M",
            [OPTMILL, "opt-diff", tenfold(), tenfold_changed(), "-o", folder / "opt-diff/{}.yaml",
             *flags], 256 << 20)
    shutil.rmtree(folder / "opt-diff")
    bounded(results, "5 million remarks with --demangler, --memory 256M",
            analyze(tenfold(), folder / "changed", "--demangler=llvm-cxxfilt-22", *flags),
            256 << 20)


def measure_five_million(results):
    """Returns its report."""
    folder = scratch("split")
    whole = seconds(analyze(tenfold(), folder / "whole"), runs=3)
    results.note("5 million remarks, held whole", f"{whole:.1f} s")
    bounded(results, "with --memory 256M",
            analyze(tenfold(), folder / "split", "--memory=256M", "--work-dir", folder), 256 << 20)
    same = same_reports(folder / "whole", folder / "split")
    results.check("its reports", "the same" if same else "others", "the same", same)
    measure_share(results, folder)
    measure_other_commands(results, folder)
    measure_nights(results, folder)
    return folder / "split"


GIANTS = {
    "one function": lambda number: ("generated.c", number + 1, "table", f"g{number}"),
    "the main of 30,000 programs":
        lambda number: (f"t{number // 100}.c", number % 100 + 1, "main", f"g{number % 1000}"),
    "one header":
        lambda number: ("generated.h", number % 500_000 + 1, f"f{number // 30}", "g"),
    "one line of a header": lambda number: ("check.h", 5, f"f{number}", "g"),
}


def measure_changed_giant(results, folder):
    """Lines are inserted here and there, and one call in a thousand is no longer inlined."""
    def moved(number):
        return "generated.c", number + 1 + number // 700, "table", f"g{number}"

    builds = {"old": (GIANTS["one function"], lambda number: True),
              "new": (moved, lambda number: number % 1000)}
    for name, build in builds.items():
        finish(start([OPTMILL, "analyze", giant(*build), "-o", folder / name, "--format=json"]),
               (0,))
    lost = bounded_diff(results, "of a function with 3 million remarks", folder / "old",
                        folder / "new", folder)
    results.check("its lost optimizations", f"{lost:,}", "3,000", lost == 3000)


def measure_giants(results):
    folder = scratch("giant-report")
    measure_changed_giant(results, folder)
    for what, shape in GIANTS.items():
        command = [OPTMILL, "analyze", giant(shape), "-o", folder / "report", "--memory=256M",
                   "--work-dir", folder]
        bounded(results, f"3 million remarks in {what}, --memory 256M", command, 256 << 20)
    scratch("giant")
    scratch("giant-report")


def measure_hundred_million(results, smaller):
    folder, build = scratch("split-more"), hundred_million()
    out, small = folder / "report", folder / "small"
    flags = "--memory=2G", "--work-dir", folder
    brief = seconds([*analyze(build / "c00000", small, *flags), build / "c00001"])
    took = bounded(results, "100 million remarks, --memory 2G", analyze(build, out, *flags), 2e9)
    many, few = (remark_counts(report)["unique"] for report in (out, small))
    growth = took / many / (brief / few)
    results.check(f"time for each of {many:,} remarks, against each of {few:,}",
                  f"{growth:.2f} times", "1.5 times", growth <= 1.5)
    prediction.describe(results, out)
    prediction.predict(results, out, 10)

    bounded(results, "diff of its snapshot with itself",
            [OPTMILL, "diff", out, out, "-o", folder / "diff", *flags], 2e9)
    for what, question in QUESTIONS.items():
        command = [OPTMILL, "query", out, question]
        time_there, time_here = seconds_in_turn([[*command[:2], smaller, question], command], 15)
        results.check(f"query for {what}", f"{time_here:.3f} s; at 5 million {time_there:.3f} s",
                      "twice that", time_here <= 2 * time_there)
        results.under("its memory", peak_of(command), 64e6)
    with closing(Browser(logs=False)) as browser:
        within(results, "its first page", opening_time(browser, out / "index.html"), 1)
    for word in "VerifyAndClearExpectationsLocked", "allocator", "zebra":
        within(results, f"a first search, for {word}",
               first_answer(out / "index.html", f"#/search?q={word}")[0], 1)


def measure(results):
    measure_giants(results)
    if not tenfold():
        results.note("large builds", "skipped, as the shared reference folder is missing")
        return
    measure_hundred_million(results, measure_five_million(results))
    scratch("split")
    scratch("split-more")
