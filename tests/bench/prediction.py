"""What a measured run says about a larger one on more workers, by the scheduler's simulation."""
import json
import subprocess
from itertools import groupby

from harness import BUILD, ROOT

WORKERS = [1, 3, 10, 30, 100, 300, 1000]


def stages_of(out):
    """The tasks of each stage, in order."""
    tasks = [json.loads(line) for stream in out.glob("run/worker-*.jsonl")
             for line in stream.read_text().splitlines()]
    tasks.sort(key=lambda task: task["start_us"])
    stages = []
    for kind, run in groupby(tasks, key=lambda task: task["kind"]):
        # A partition's tasks follow one another unless a meeting has notes to combine.
        for task in run:
            if not stages or stages[-1][0]["kind"] != kind or (not task["path"] and any(
                    task["part"] == other["part"] for other in stages[-1])):
                stages.append([])
            stages[-1].append(task)
    return stages


def cpu_us(task):
    return sum(phase["cpu_us"] for phase in task["phases"].values())


def coordinator_seconds(out):
    phases = json.loads((out / "run/summary.json").read_text())["coordinator"]["phases"]
    return sum(phase["cpu_us"] for phase in phases.values()) / 1e6


def describe(results, out):
    kinds = {}
    for stage in stages_of(out):
        kinds.setdefault(stage[0]["kind"], []).extend(stage)
    for kind, tasks in kinds.items():
        results.note(f"{kind}, {len(tasks):,} tasks",
                     f"{sum(map(cpu_us, tasks)) / 1e6:.1f} s of CPU, "
                     f"{sum(task['bytes'] for task in tasks) / 1e9:.2f} GB in, "
                     f"{sum(task['result_bytes'] for task in tasks) / 1e9:.2f} GB out")
    results.note("the coordinator", f"{coordinator_seconds(out):.1f} s of CPU")


def predict(results, out, factor):
    """Each stage has `factor` times its tasks. All of the coordinator's time counts as serial."""
    program = BUILD / "tests/bench/simulate"
    subprocess.run(["make", "-s", "-f", "deploy/compile.mk", f"BUILD={BUILD.relative_to(ROOT)}",
                    "CFLAGS=-O2", program.relative_to(ROOT)], cwd=ROOT, check=True,
                   stdout=subprocess.DEVNULL)
    stages = [[cpu_us(task) for task in stage] * factor for stage in stages_of(out)]
    serial, alone = coordinator_seconds(out) * factor, None
    for workers in WORKERS:
        lines = "".join(f"{workers} {len(stage)} {' '.join(map(str, stage))}\n" for stage in stages)
        printed = subprocess.run([program], input=lines, text=True, capture_output=True, check=True)
        total = serial + sum(map(int, printed.stdout.split())) / 1e6
        alone = alone or total
        results.note(f"predicted for {factor} times that build on {workers:,} workers",
                     f"{total:,.0f} s, {alone / total:.1f} times one worker's speed; "
                     f"the coordinator's part is {serial / total:.0%}")
