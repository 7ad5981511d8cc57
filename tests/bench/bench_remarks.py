"""gtest's remarks: counts, speed, memory, the gain from a second core, and start-up."""
import os
import re
import subprocess
import sys

from harness import (OPTMILL, on_two_cores, peak_memory, reading_time, scratch, seconds,
                     seconds_in_turn)
from remark_inputs import PEER_SCRIPTS, analyze, gtest_files, gtest_folder, remark_counts

COUNT = "llvm-remarkutil-22 count --parser=yaml --group-by=total"


def output(command):
    return subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout


def check_counts(results, folder, out):
    counts = remark_counts(out)
    lines = output(f"ls {folder}/* | xargs -P2 -n1 {COUNT}").splitlines()
    read = sum(int(line.split(",")[1]) for line in lines if re.fullmatch(r"Total,\d+", line))
    results.check("remarks read", counts["read"], f"llvm-remarkutil's {read}",
                  counts["read"] == read)
    table = output(f"{sys.executable} {PEER_SCRIPTS}/opt-stats.py -n -j2 {folder}")
    table = table[table.index("Total number"):]
    unique = int(table.split("\n")[0].split()[-1])
    results.check("unique remarks", counts["unique"], f"opt-stats.py's {unique}, and its table",
                  counts["unique"] == unique and output(f"{OPTMILL} opt-stats {folder}") == table)


def check_second_core(results, folder, out):
    def on(cpu, name):
        return f"taskset -c {cpu} " + " ".join(map(str, analyze(folder, out / name)))

    first, second = sorted(os.sched_getaffinity(0))
    one, pair, two = seconds_in_turn(
        [on(first, "a"), f"{on(first, 'a')} & {on(second, 'b')} && wait $!",
         analyze(folder, out / "a")], 11)
    ideal, gain = 2 * one / pair, one / two
    results.check("two cores against one", f"{gain:.2f} times, {gain / ideal:.0%} of the "
                  f"{ideal:.2f} that two independent runs gain", "90%", gain >= 0.9 * ideal)


def measure(results):
    folder, out = gtest_folder(), scratch("remarks")
    whole, reading = seconds(analyze(folder, out / "a")), reading_time(gtest_files())
    results.check("gtest to all reports", f"{whole:.3f} s, {whole / reading:.1f} times wc -l",
                  "6 times", whole <= 6 * reading)
    results.job("counting YAML remarks", gtest_files(), [OPTMILL, "opt-stats", folder],
                on_two_cores(COUNT.split(), gtest_files()), 16)
    results.under("analyze's peak memory, all processes",
                  peak_memory(analyze(folder, out / "a")), 400e6)

    for jobs in (1, 7):
        seconds(analyze(folder, out / f"j{jobs}", f"-j{jobs}"), runs=1)
    same = not subprocess.run(["diff", "-rq", "-x", "run", out / "j1", out / "j7"]).returncode
    results.check("-j1 against -j7", "identical" if same else "different", "identical", same)
    check_second_core(results, folder, out)

    small = out / "small.opt.yaml"
    text = gtest_files()[0].read_bytes()
    small.write_bytes(text[:text.index(b"\n--- !", 20_000) + 1])
    for what, ours, times in (("counting one 20 KB file", [OPTMILL, "opt-stats", small], 1),
                              ("that file to all reports", analyze(small, out / "s"), 2)):
        results.job(what, [small], ours, [*COUNT.split(), small], times, runs=101)
    check_counts(results, folder, out / "a")
