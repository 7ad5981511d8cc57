"""The cache against a cold run, 64 remote workers, and what a task costs the coordinator."""
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from statistics import median

from harness import OPTMILL, ROOT, corpus, finish, scratch, seconds, start


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(*command):
    process = start(command)
    try:
        yield process
    finally:
        process.terminate()
        process.communicate()


def analyze(build, out, *flags):
    return [OPTMILL, "analyze", build, "-o", out, *flags]


def summary(out):
    return json.loads((out / "run/summary.json").read_text())


def reports(out):
    """Every file but those under run/, which say how the run went."""
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*")
            if path.is_file() and not path.is_relative_to(out / "run")}


def measure_cache(results, what, build, folder, cache, empty):
    out = folder / "cached"
    command = analyze(build, out, "--cache", cache)
    rounds = [(seconds(command, runs=1, before=empty), seconds(command, runs=1)) for _ in range(7)]
    cold, warm = map(median, zip(*rounds))
    results.faster(f"gtest, second run with {what}", warm, cold, 2)
    counts, tasks = summary(out)["cache"], summary(out)["tasks"]
    results.check("its hits", f"{counts['hits']} of {tasks} tasks", "all, and the same report",
                  counts["hits"] == tasks and reports(out) == reports(folder / "local"))


def run_on_farm(build, out, workers, *worker_flags):
    endpoint, keys = f"tcp://127.0.0.1:{free_port()}", out.parent / "keys"
    with running(OPTMILL, "worker", "--connect", endpoint, f"-j{workers}", "--key",
                 keys / "worker.key", *worker_flags):
        finish(start(analyze(build, out, "-j0", "--listen", endpoint, "--min-workers", workers,
                             "--key", keys / "coordinator.key")), (0,))
    return summary(out)


def reading_cpu(run):
    return run["coordinator"]["phases"]["merge"]["cpu_us"] / 1e6


def note_local_costs(results, run):
    reading = sum(worker["phases"]["read"]["cpu_us"] for worker in run["workers"])
    results.note("input for each second of a worker's CPU", f"{run['bytes'] / reading:.0f} MB")
    phases = run["coordinator"]["phases"]
    after = sum(phases[name]["cpu_us"]
                for name in ("order", "enrich", "snapshot", "analyse", "render"))
    results.note("the coordinator's CPU after the merge", f"{after / 1e6:.2f} s")
    results.note("its memory", f"{run['coordinator']['peak_memory'] / 1e6:.0f} MB")


def measure_farm(results, build, folder):
    local, out = summary(folder / "local"), folder / "farm"
    for what, flags in ("shared files", ["--root", build]), ("fetched files", []):
        run = run_on_farm(build, out, 64, *flags)
        same = reports(out) == reports(folder / "local")
        results.check(f"gtest, 64 workers, {what}", "the same report" if same else "another report",
                      "the same", same)
        results.under("the coordinator's memory", run["coordinator"]["peak_memory"],
                      local["coordinator"]["peak_memory"] + (256 << 20))
        results.note("input for each second of its CPU while workers read",
                     f"{run['bytes'] / 1e6 / reading_cpu(run):.0f} MB")

    # Neighbours of different weights are never batched, so each tiny file is a task.
    tiny = folder / "tiny.prof"
    tiny.write_text("f:1:1\n 1: 1\n")
    listing = folder / "weighted.txt"
    listing.write_text("".join(f"{i % 2 + 1},{tiny}\n" for i in range(20000)))
    endpoint, keys = f"tcp://127.0.0.1:{free_port()}", folder / "keys"
    with running(OPTMILL, "worker", "--connect", endpoint, "-j8", "--root", folder, "--key",
                 keys / "worker.key"):
        merge = start([OPTMILL, "profdata", "merge", "--sample", "--input-files", listing, "-o",
                       folder / "merged", "-j0", "--listen", endpoint, "--key",
                       keys / "coordinator.key"])
        _, status, usage = os.wait4(merge.pid, 0)
        assert status == 0, merge.stderr.read()
    results.note("the coordinator's CPU for one task",
                 f"{(usage.ru_utime + usage.ru_stime) / 20000 * 1e6:.0f} microseconds")


def measure(results):
    build, folder = corpus("gtest") / "build", scratch("farm")
    results.note("gtest, no cache", f"{seconds(analyze(build, folder / 'local'), runs=3):.3f} s")
    note_local_costs(results, summary(folder / "local"))
    measure_cache(results, "a folder", build, folder, folder / "cache",
                  lambda: shutil.rmtree(folder / "cache", ignore_errors=True))
    port = str(free_port())
    with running("redis-server", ROOT / "deploy/redis/optmill.conf", "--bind", "127.0.0.1",
                 "--port", port):
        def empty():
            while subprocess.run(["redis-cli", "-p", port, "flushall"],
                                 capture_output=True).returncode:
                time.sleep(0.05)
        measure_cache(results, "Redis", build, folder, f"redis://127.0.0.1:{port}", empty)
    finish(start([OPTMILL, "keygen", folder / "keys"]), (0,))
    measure_farm(results, build, folder)
