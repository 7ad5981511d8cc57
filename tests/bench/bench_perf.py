"""Reading a perf recording of a large C++ program, beside perf report."""
import subprocess
import time

from harness import OPTMILL, corpus, peak_memory, scratch, seconds_in_turn

FREQUENCY = 25000


def recording(program, samples):
    """The program is run again and again, on both cores, for about so many samples."""
    path = program.parent / f"perf-{samples}.data"
    if not path.exists():
        loop = f"timeout {samples / FREQUENCY / 2 * 1.1} sh -c 'while :; do {program}; done'"
        subprocess.run(["perf", "record", "-q", "-N", "-e", "cpu-clock", "-o", path,
                        "-c", str(10**9 // FREQUENCY), "sh", "-c", f"{loop} & {loop}; wait"],
                       cwd=scratch("perf"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return path if path.exists() else None


def seconds_up_to(command, limit):
    began = time.perf_counter()
    subprocess.run(["timeout", "-s", "KILL", str(limit), *command], stdout=subprocess.DEVNULL,
                   stderr=subprocess.DEVNULL)
    return time.perf_counter() - began


def measure(results):
    program = corpus("gtest") / "gmock-test"
    large, small = recording(program, 1000000), recording(program, 250000)
    if not large:
        results.note("recordings", "not measured: this system does not let perf record")
        return
    rows = [OPTMILL, "query", "--table", "perf_samples", "--format", "csv"]
    lines = subprocess.check_output([*rows, large], text=True).splitlines()[1:]
    results.note("the recording", f"{sum(int(line.split(',')[-2]) for line in lines):,} samples in "
                                  f"{len(lines):,} stacks of inlined calls")
    peer = ["perf", "report", "-i", large, "--stdio", "--sort"]
    ours, theirs = seconds_in_turn([[*rows, large], [*peer, "symbol"]], 7)
    results.faster("a million perf samples to lines and inlined calls", ours, theirs, 3)
    memory = peak_memory([*rows, large])
    limit = 200 * ours
    results.faster(f"the same beside --sort srcline, which is stopped after {limit:.0f} s", ours,
                   seconds_up_to([*peer, "srcline"], limit), 50)
    results.under("its memory, beside 1.5 times that for a quarter of the samples", memory,
                  1.5 * peak_memory([*rows, small]))
