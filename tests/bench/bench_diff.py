"""The nightly comparison: its answers on lua, and its speed on gtest."""
import json
import subprocess
import sys

from harness import OPTMILL, corpus, peak_memory, scratch, seconds

SCRIPT = "/usr/lib/llvm-22/share/opt-viewer/opt-diff.py"


def gate(new, out):
    done = subprocess.run([OPTMILL, "diff", corpus("lua") / "build", corpus(new) / "build", "-o",
                           out,
                           "--fail-on", "lost-optimization"], capture_output=True)
    return done.returncode, json.loads((out / "diff.json").read_text())


def check_answers(results, out):
    status, report = gate("lua-moved", out)
    results.check("lua against lua-moved", f"{report['counts']}, status {status}",
                  "nothing, status 0", status == 0 and not any(report["counts"].values())
                  and not any(report["remarks"].values()))
    status, report = gate("lua-next", out)
    first = report["causes"]["lost"][0]
    files = {row["file"] for rows in report["remarks"].values() for row in rows}
    results.check("lua against lua-next",
                  f"{first['callee']} at {first['count']} places, {files}, status {status}",
                  "index2value first, only lapi.c, status 1",
                  (first["callee"], files, status) == ("index2value", {"src/lapi.c"}, 1)
                  and report["remarks"]["lost"][0]["callee"] == "index2value")


def edited_copy(build, folder):
    """The build's remarks with uneven moves of lines, and one inlining in fifty lost."""
    program = r"""/^--- !Passed/ && ++passed % 50 == 0 { $0 = "--- !Missed" }
                  match($0, /Line: [1-9][0-9]*/) {
                      line = substr($0, RSTART + 6, RLENGTH - 6)
                      line += int(line / 7)
                      $0 = substr($0, 1, RSTART + 5) line substr($0, RSTART + RLENGTH)
                  } 1"""
    for path in build.iterdir():
        if path.name.endswith(".opt.yaml"):
            with open(folder / path.name, "w") as copy:
                subprocess.run(["awk", program, path], stdout=copy, check=True)
        else:
            (folder / path.name).symlink_to(path)
    return folder


def measure(results):
    work = scratch("diff")
    check_answers(results, work / "lua")

    build = corpus("gtest") / "build"
    analyze = seconds([OPTMILL, "analyze", build, "-o", work / "old"], runs=3)
    edited = edited_copy(build, scratch("diff-edited"))
    seconds([OPTMILL, "analyze", edited, "-o", work / "new", "--format", "json"], runs=1)
    scratch("diff-edited")
    for what, new in ("equal", "old"), ("with moved lines and many losses", "new"):
        command = [OPTMILL, "diff", work / "old/results.optmill", work / new / "results.optmill",
                   "-o", work / "out"]
        results.faster(f"two gtest snapshots, {what}, against one analyze", seconds(command),
                       analyze, 1)
    results.note("peak memory of that diff", f"{peak_memory(command) / 1e6:.0f} MB")

    sides = [corpus("lua") / "build", corpus("lua-moved") / "build", "-n", "-o", work / "d{}.yaml"]
    ours = seconds([OPTMILL, "opt-diff", *sides])
    theirs = seconds([sys.executable, SCRIPT, "-j2", *sides], runs=1)
    results.note("opt-diff on lua against opt-diff.py -j2",
                 f"{ours:.3f} s against {theirs:.1f} s, {theirs / ours:.0f} times")
