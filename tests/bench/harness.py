"""Times commands side by side and holds each figure against its target."""
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("OPTMILL_BUILD", "build")
OPTMILL = BUILD / "optmill"
CORPUS = Path(os.environ.get("OPTMILL_CORPUS", BUILD / "corpus")).resolve()
SCRATCH = BUILD / "bench"
SHARED = Path(os.environ.get("OPTMILL_SHARED", ROOT.parent / "shared"))

# Every target is stated for two cores.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def corpus(name):
    """The folder of one of make-corpus's sets, built on first use."""
    if not (CORPUS / name / ".done").exists():
        subprocess.run([ROOT / "tests/bench/make-corpus", CORPUS, name], check=True)
    return CORPUS / name


def scratch(name):
    """An empty folder."""
    shutil.rmtree(SCRATCH / name, ignore_errors=True)
    (SCRATCH / name).mkdir(parents=True)
    return SCRATCH / name


def start(command, **options):
    """`command` is a list of words, or a line for the shell."""
    return subprocess.Popen(command if isinstance(command, str) else [str(w) for w in command],
                            shell=isinstance(command, str),
                            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options})


def finish(process, statuses):
    _, errors = process.communicate()
    if process.returncode not in statuses:
        raise SystemExit(f"{process.args}: status {process.returncode}\n{errors.decode()[-2000:]}")


def seconds(command, runs=5, statuses=(0,), before=None, **options):
    """The median wall time. `before` is called ahead of each run, and is not timed."""
    times = []
    for _ in range(runs):
        if before:
            before()
        began = time.perf_counter()
        finish(start(command, **options), statuses)
        times.append(time.perf_counter() - began)
    return sorted(times)[runs // 2]


def peaks(command, statuses=(0,), **options):
    """The peak resident bytes of the command and of each process under it, the command first."""
    process = start(command, **options)
    found = {}

    def sample(pid):
        try:
            for line in Path(f"/proc/{pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    found[pid] = int(line.split()[1]) * 1024
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                sample(int(child))
        except OSError:
            pass  # it has just ended

    def watch():
        while process.returncode is None:
            sample(process.pid)
            time.sleep(0.002)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        finish(process, statuses)
    finally:
        watcher.join()
    return list(found.values())


def peak_memory(command, **options):
    """The sum of all processes' peaks, which is at least their peak together."""
    return sum(peaks(command, **options))


class Results:
    def __init__(self):
        self.missed = 0

    def check(self, what, measured, target, met):
        self.missed += not met
        print(f"{'met   ' if met else 'MISSED'} {what}: {measured} (target: {target})", flush=True)

    def note(self, what, measured):
        print(f"       {what}: {measured}", flush=True)

    def faster(self, what, ours, peers, times):
        self.check(what, f"{ours:.3f} s against {peers:.3f} s, {peers / ours:.1f} times",
                   f"{times} times", peers / ours >= times)

    def under(self, what, size, limit):
        self.check(what, f"{size / 1e6:.1f} MB", f"under {limit / 1e6:.1f} MB", size < limit)
