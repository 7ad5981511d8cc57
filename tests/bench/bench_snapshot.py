"""Questions to a snapshot of five million remarks, and gtest's reports, beside the release."""
import subprocess

from harness import OPTMILL, last_release, peaks, scratch, seconds, seconds_in_turn
from remark_inputs import analyze, gtest_folder, tenfold

QUESTIONS = {
    "one function": "--function=testing_c00003::internal::FormatTimeInMillisAsSeconds",
    "one compiled file": "--path=c00003/gtest.cc",
    "the largest header": "--path=c00003/basic_string.h",
}


def by_release(command):
    return [last_release(), *command[1:]]


def peak_of(command):
    """Sampling would miss a process as short as these."""
    timed = subprocess.run(["/usr/bin/time", "-f%M", *command], stdout=subprocess.DEVNULL,
                           stderr=subprocess.PIPE, check=True)
    return int(timed.stderr) * 1024


def ask_questions(results, build):
    out, old = scratch("snapshot"), scratch("snapshot-old")
    seconds(analyze(build, out, "--format=json"), runs=1)
    seconds(by_release(analyze(build, old, "--format=json")), runs=1)
    reference = seconds(by_release(analyze(old, scratch("snapshot-again"))), runs=3)
    for what, question in QUESTIONS.items():
        command = [OPTMILL, "query", out, question]
        rows = subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n")
        assert rows, question
        results.faster(f"query for {what}, {rows:,} rows, against the release's analyze",
                       seconds(command, runs=11), reference, 20)
        results.under("its memory", peak_of(command), 64e6)
    for name in "snapshot", "snapshot-old", "snapshot-again":
        scratch(name)


def measure(results):
    build = gtest_folder()
    ours = analyze(build, scratch("snapshot"))
    theirs = by_release(analyze(build, scratch("snapshot-old")))
    results.faster("gtest to all reports, against the last release",
                   *seconds_in_turn([ours, theirs], 15), 1)
    results.note("their coordinators' memory",
                 " and ".join(f"{peaks(command)[0] / 1e6:.0f} MB" for command in (ours, theirs)))
    if tenfold():
        ask_questions(results, tenfold())
    else:
        results.note("questions", "skipped, as the shared reference folder is missing")
