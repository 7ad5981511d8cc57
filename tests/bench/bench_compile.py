"""Time traces against the clock, and bitstream remarks against llvm-remarkutil."""
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness import OPTMILL, SCRATCH, corpus, on_two_cores, peaks, scratch, seconds, seconds_in_turn

# In place of ClangBuildAnalyzer, which Debian does not package. It only parses.
BASELINE = [sys.executable, "-c",
            "import json, sys\nfor path in sys.argv[1:]: json.load(open(path, 'rb'))"]


def bitstream_of(build):
    """The build's remarks as LLVM converts them, which is what clang would have written."""
    folder = SCRATCH / "gtest-bitstream"
    if not (folder / ".done").exists():
        scratch(folder.name)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda path: subprocess.run(
                ["llvm-remarkutil-22", "yaml2bitstream", path, "-o",
                 folder / path.with_suffix(".bitstream").name], check=True),
                build.glob("*.opt.yaml")))
        (folder / ".done").touch()
    return folder


def repeated_trace(source, times, target):
    """One trace that holds the events of `source` several times, one after another."""
    document = json.loads(source.read_bytes())
    spans = [event for event in document["traceEvents"] if not event["name"].startswith("Total ")]
    length = max(event["ts"] + event.get("dur", 0) for event in spans)
    document["traceEvents"][:0] = [{**event, "ts": event["ts"] + turn * length}
                                   for turn in range(times - 1) for event in spans]
    for event in spans:
        event["ts"] += (times - 1) * length
    target.write_text(json.dumps(document, separators=(",", ":")))
    return target


def reading_seconds(traces):
    """The CPU time that workers spend in the trace reader, as --time-report gives it."""
    report = subprocess.run([OPTMILL, "query", "--table", "compile_phases", "--time-report",
                             *traces], capture_output=True, text=True, check=True).stderr
    value, unit = re.search(r"read\.time-trace .* ([\d.]+) (m?s)$", report, re.M).groups()
    return float(value) / (1000 if unit == "ms" else 1)


def check_totals(results, traces):
    """A fast answer must also be the one that clang wrote at the end of each trace."""
    expected = Counter()
    for path in traces:
        expected.update({event["name"].removeprefix("Total "): event["dur"]
                         for event in json.loads(path.read_bytes())["traceEvents"]
                         if event["name"].startswith("Total ")})
    output = subprocess.run([OPTMILL, "query", *traces, "--table", "compile_activities", "--format",
                             "jsonl"], capture_output=True, check=True).stdout
    totals = {row["activity"]: row["total_us"] for row in map(json.loads, output.splitlines())}
    same = bool(totals) and totals == expected
    results.check(f"the totals of gtest's {len(expected)} activities",
                  "clang's own" if same else "others", "clang's own", same)


def measure_traces(results, build):
    traces = sorted(build.glob("*.json"), key=lambda path: path.stat().st_size)
    size = sum(path.stat().st_size for path in traces)
    check_totals(results, traces)
    # On one core, so that the coordinator's merging counts too.
    query = ["taskset", "-c", min(os.sched_getaffinity(0)), OPTMILL, "query", "--table",
             "compile_phases"]
    speed = size / seconds([*query, *traces]) / 1e6
    results.check("gtest's traces, from start to merged tables on one core", f"{speed:.0f} MB/s",
                  "500 MB/s", speed >= 500)
    results.against_release("those traces", [*query, *traces])
    ours, baseline = seconds_in_turn([[*query[3:], *traces], on_two_cores(BASELINE, traces, 4)], 5)
    results.faster("those traces on two cores, against loading them in Python", ours, baseline, 10)
    speed = size / sorted(reading_seconds(traces) for _ in range(5))[2] / 1e6
    results.note("the reader alone, by its own timer", f"{speed:.0f} MB/s a core")
    out = scratch("traces")
    whole = seconds([OPTMILL, "analyze", *traces, "-o", out / "report"])
    results.note(f"analyze on those {size / 1e6:.0f} MB, with all reports", f"{whole:.3f} s")

    sizes, memory = [], []
    for times in (4, 24):
        path = repeated_trace(traces[-1], times, out / "long.json")
        sizes.append(path.stat().st_size)
        memory.append(max(peaks([*query, path])[1:]))
    results.under(f"a worker's memory on a trace of {sizes[1] / 1e6:.0f} MB, against a quarter "
                  f"more than on one of {sizes[0] / 1e6:.0f} MB", memory[1], memory[0] * 1.25)


def measure_bitstream(results, build):
    folder = bitstream_of(build)
    files = list(folder.glob("*.bitstream"))
    peer = ["llvm-remarkutil-22", "count", "--parser=bitstream", "--group-by=total"]
    memory = results.job("counting bitstream remarks", files, [OPTMILL, "opt-stats", folder],
                         on_two_cores(peer, files), 5)
    results.under("its memory, in all processes", *memory)


def measure(results):
    build = corpus("gtest") / "build"
    measure_traces(results, build)
    measure_bitstream(results, build)
