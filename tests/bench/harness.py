"""Times commands side by side and holds each figure against its target."""
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("OPTMILL_BUILD", "build")
OPTMILL = BUILD / "optmill"
CORPUS = Path(os.environ.get("OPTMILL_CORPUS", BUILD / "corpus")).resolve()
SCRATCH = BUILD / "bench"
SHARED = Path(os.environ.get("OPTMILL_SHARED", ROOT.parent / "shared"))
LAST_RELEASE = "2e85e7d"
NOISE = 0.05  # by how much a job may seem slower than the release's, though it is not

# Every target is stated for two cores.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def corpus(name):
    """The folder of one of make-corpus's sets, built on first use."""
    if not (CORPUS / name / ".done").exists():
        subprocess.run([ROOT / "tests/bench/make-corpus", CORPUS, name], check=True)
    return CORPUS / name


def last_release():
    """The program as it was last released, built on first use from this repository."""
    folder = CORPUS / f"release-{LAST_RELEASE}"
    if not (folder / "build/optmill").exists():
        folder.mkdir(parents=True, exist_ok=True)
        sources = subprocess.check_output(["git", "-C", ROOT, "archive", LAST_RELEASE])
        subprocess.run(["tar", "-x", "-C", folder], input=sources, check=True)
        subprocess.run(["make", "-s", "-C", folder, "BUILD=build"], check=True)
    return folder / "build/optmill"


def by_release(command):
    """The same job for the last release. It writes beside our output, never over it."""
    return [last_release() if word == OPTMILL else f"{word}-release" if before == "-o" else word
            for before, word in zip([None, *command], command)]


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


def seconds_in_turn(commands, runs):
    """The median of each. They take turns, so that a machine's changing speed touches all alike."""
    rounds = [[seconds(command, runs=1) for command in commands] for _ in range(runs)]
    return [median(times) for times in zip(*rounds)]


def peaks(command, statuses=(0,), pause=0.002, **options):
    """The peak resident bytes of the command and of each process under it, the command first."""
    process = start(command, **options)
    found, ended = {}, threading.Event()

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
        sample(process.pid)
        while not ended.wait(pause):
            sample(process.pid)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        finish(process, statuses)
    finally:
        ended.set()
        watcher.join()
    return list(found.values())


def peak_memory(command, **options):
    """The sum of all processes' peaks, which is at least their peak together."""
    return sum(peaks(command, **options))


def on_two_cores(command, files, at_once=1):
    """A command that runs `command` over the files by xargs -P2, the largest first."""
    SCRATCH.mkdir(exist_ok=True)
    listing = SCRATCH / f"files-for-{Path(command[0]).name}"
    listing.write_text("\0".join(map(str, sorted(files, key=os.path.getsize, reverse=True))))
    return ["xargs", "-0", "-a", listing, "-P2", f"-n{at_once}", *command]


def reading_time(files):
    """What just reading the bytes takes."""
    if len(files) == 1:
        return seconds(["wc", "-l", *files], runs=11)
    return seconds(on_two_cores(["wc", "-l"], files, max(1, len(files) // 16)))


def beside_slow_peer(ours, peer):
    """Our time, the peer's, and its largest process's peak, from one run of it amid ours."""
    times = [seconds(ours, runs=1) for _ in range(4)]
    began = time.perf_counter()
    memory = max(peaks(peer, pause=0.1))
    peer_time = time.perf_counter() - began
    return median(times + [seconds(ours, runs=1) for _ in range(3)]), peer_time, memory


def shown_size(size):
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"


class Results:
    def __init__(self):
        self.missed = 0
        self.rows = []

    def job(self, what, files, ours, peer, times, runs=7, slow_peer=False, or_times_reading=None):
        """Holds our command against the peer's and the last release's, for the table.

        Returns the memory of ours and of the peer's.
        """
        our_memory = peak_memory(ours)
        if slow_peer:
            our_time, peer_time, peer_memory = beside_slow_peer(ours, peer)
        else:
            peer_memory = max(peaks(peer))
            our_time, peer_time = seconds_in_turn([ours, peer], runs)
        gain, times_reading = peer_time / our_time, our_time / reading_time(files)
        if or_times_reading:
            self.check(what, f"{our_time:.3f} s against {peer_time:.3f} s, {gain:.1f} times; "
                       f"{times_reading:.1f} times wc -l",
                       f"{times} times, or within {or_times_reading} times wc -l",
                       gain >= times or times_reading <= or_times_reading)
        else:
            self.faster(what, our_time, peer_time, times)
        since_release = self.against_release(what, ours, max(runs, 15))
        self.rows.append([
            what, shown_size(sum(map(os.path.getsize, files))), f"{our_time:.3g} s",
            f"{peer_time:.3g} s", f"{gain:.1f}", times, shown_size(our_memory),
            shown_size(peer_memory), f"{times_reading:.1f}", f"{since_release:.2f}"])
        return our_memory, peer_memory

    def against_release(self, what, ours, runs=15):
        """Returns how many times faster we are: the median over pairs of neighbouring runs."""
        pairs = [(seconds(by_release(ours), runs=1), seconds(ours, runs=1)) for _ in range(runs)]
        gain = median(theirs / mine for theirs, mine in pairs)
        theirs, mine = map(median, zip(*pairs))
        self.check(f"{what}, against the last release",
                   f"{mine:.3f} s against {theirs:.3f} s, {gain:.2f} times",
                   f"no slower, give or take {NOISE:.0%}", gain * (1 + NOISE) >= 1)
        return gain

    def print_table(self):
        """In the form of docs/performance.md."""
        heads = ["Job", "Input", "optmill", "Peer", "Times faster", "Target", "Memory",
                 "Peer's memory", "Times `wc -l`", "Times faster than the last release"]
        print()
        for row in [heads, ["---"] * len(heads), *self.rows]:
            print("|", " | ".join(map(str, row)), "|")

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
