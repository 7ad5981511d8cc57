"""deploy/slurm/analyze.sh on a real Slurm cluster, while its workers and nodes are lost."""
import os
import re
import signal
from pathlib import Path

from farm_support import FarmCase, needs_namespaces, wait_until, with_faults
from slurm_support import SlurmCase
from support import ROOT

SCRIPT = ROOT / "deploy/slurm/analyze.sh"
WHOLE_CLUSTER = "--nodes=2", "--exclusive"


def parent_of(pid):
    return int(re.search(r"PPid:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


@needs_namespaces
class Batch(SlurmCase):
    def tearDown(self):
        self.ask("scancel --name=optmill")
        super().tearDown()

    def submit(self, options, *arguments, **environment):
        for marker in [*self.dir.glob("holding-*"), self.dir / "released", self.dir / "job.log"]:
            marker.unlink(missing_ok=True)
        faults = {name: with_faults()[name] for name in ("LD_PRELOAD", "ASAN_OPTIONS")}
        sbatch = self.start(*self.host.inside(self.dir), "sbatch", "--parsable", "--output=job.log",
                            *options, SCRIPT, *arguments, env={**self.env, **faults, **environment})
        self.id = int(sbatch.finish())

    def log(self):
        path = self.dir / "job.log"
        return path.read_text() if path.exists() else ""

    def holders(self, node):
        return {int(path.name.split("-")[-1]) for path in self.dir.glob(f"holding-{node}-*")}

    def wait_for(self, condition, what):
        """As wait_until, but only while the job lasts."""
        wait_until(lambda: condition() or not self.ask("squeue -h"), what)
        self.assertTrue(condition(), f"{what} did not happen\n{self.log()}")

    def finish(self, status=0):
        """`sbatch --wait` would tell the same, but asks only every few seconds."""
        (self.dir / "released").touch()
        wait_until(lambda: not self.ask("squeue -h"), "the job's end")
        self.assertRegex(self.ask(f"scontrol show job {self.id}"),
                         f"Restarts=0 .* ExitCode={status}:0", self.log())
        self.assertNotIn("Sanitizer", self.log())

    def start_and_hold(self, options=(*WHOLE_CLUSTER, "--mem=2000"), one=1, two=3, **environment):
        """Returns when each of the workers, so many on each node, is inside a task."""
        if not (self.dir / "local").exists():
            self.small_build(name="held")
            self.run_locally("build")
        self.submit(options, "build", "-o", "out", **environment)
        self.wait_for(lambda: (len(self.holders("one")), len(self.holders("two"))) == (one, two),
                      "a task for every worker")

    def finish_whole(self):
        self.finish()
        self.assert_same_as_local()

    def change_node(self, state):
        self.addCleanup(wait_until, lambda: self.ask("sinfo -h -o '%t %D'") == "idle 2",
                        "the node's return")
        self.addCleanup(self.ask, "scontrol update NodeName=two State=RESUME")
        self.ask(f"scontrol update NodeName=two State={state} Reason=test")

    def granted(self):
        """The memory of each node's step, and the CPUs that the coordinator is told to use."""
        shown = self.ask("scontrol --oneliner show step")
        coordinator = parent_of(re.search(r"SrunHost:Pid=localhost:(\d+)", shown)[1])
        cpus = re.search(rb"\0OPTMILL_CPUS=(\d+)",
                         b"\0" + Path(f"/proc/{coordinator}/environ").read_bytes())
        return dict(re.findall(r"NodeList=(\w+) .*Name=optmill .*mem=(\w+)", shown)), int(cpus[1])

    def test_workers_are_sized_from_the_allocation(self):
        for options, environment, workers, granted in (
                ([*WHOLE_CLUSTER, "--mem=700"], {}, (1, 2), ({"one": "350M", "two": "700M"}, 1)),
                ([*WHOLE_CLUSTER, "--mem=0"], {"OPTMILL_WORKER_MB": "2000"}, (1, 3),
                 ({"one": "2000M", "two": "6000M"}, 1)),
                (["--nodes=2", "--cpus-per-task=2", "--mem-per-cpu=500"],
                 {"OPTMILL_COORDINATOR_MB": "600"}, (1, 2), ({"one": "400M", "two": "1000M"}, 1)),
                (["--nodelist=two", "--exclusive"], {}, (0, 1), ({"two": "1500M"}, 2)),
                (["--nodelist=one"], {}, (1, 0), ({"one": "500M"}, 1))):
            with self.subTest(options):
                self.start_and_hold(options, *workers, **environment)
                found = self.granted()
                self.finish_whole()
                self.assertEqual((found, len(self.summary()["workers"])), (granted, sum(workers)))

    def test_arguments_stay_text_and_the_status_is_optmills(self):
        odd = "a b;$(touch ran)*"
        self.small_build(2, folder=odd)
        self.submit(WHOLE_CLUSTER, "-o", "out", "--", odd, "absent")
        self.finish(3)
        self.assertEqual((list(self.problems()), (self.dir / "ran").exists()), (["absent"], False))

    def test_too_little_memory_is_refused(self):
        self.submit(["--mem=100"], "build")
        self.finish(2)
        self.assertIn("raise --mem", self.log())

    def test_a_node_is_given_up_when_srun_keeps_failing(self):
        self.small_build(1)
        self.submit([], "build", "--slurm-option=--no-such-option")
        self.finish(2)
        self.assertRegex(self.log(), r"(?s)gave up the node one.*srun has ended")

    def test_a_drained_node_finishes_its_tasks(self):
        self.start_and_hold()
        self.change_node("DRAIN")
        self.assertEqual(self.ask("sinfo -h -n two -o %T"), "draining")
        self.finish_whole()
        self.assertEqual(self.summary()["retries"], 0)

    def test_a_node_that_is_set_down_costs_no_input(self):
        self.start_and_hold()
        self.change_node("DOWN")
        self.wait_for(lambda: self.log().count("lost the worker two") == 3, "the workers' loss")
        self.assertEqual(self.ask("squeue -h -o '%T %N'"), "RUNNING one")
        self.finish_whole()
        self.assertEqual(self.summary()["retries"], 3)

    def test_a_node_whose_slurmstepd_dies_costs_no_input(self):
        self.start_and_hold()
        team = parent_of(min(self.holders("two")))
        for pid in parent_of(team), team:
            os.kill(pid, signal.SIGKILL)
        self.wait_for(lambda: self.log().count("lost the worker two") >= 3, "the workers' loss")
        self.finish_whole()

    def test_workers_that_slurm_kills_for_their_memory_are_replaced(self):
        self.start_and_hold(["--nodelist=one", "--mem=2000"], two=0, OPTMILL_COORDINATOR_MB="1500")
        (self.dir / f"swell-{min(self.holders('one'))}").touch()
        self.wait_for(lambda: len(self.holders("one")) == 2, "a new worker")
        self.finish_whole()
        self.assertIn("exceeded memory limit", self.log())
        self.assertEqual(self.summary()["retries"], 1)


class Settings(FarmCase):
    def test_optmill_cpus_limits_what_counts_as_the_machine(self):
        self.small_build()
        self.analyze("build", env={**os.environ, "OPTMILL_CPUS": "1"})
        self.assertEqual(len(self.summary()["workers"]), 1)

    def test_bad_settings_are_named(self):
        self.small_build(1)
        outside = {name: value for name, value in os.environ.items() if "SLURM" not in name}
        for words, environment, message in (
                (["--slurm-node=one:2"], {}, "NODE:WORKERS:MEGABYTES"),
                (["--slurm-node=one:2:1G"], {}, "NODE:WORKERS:MEGABYTES"),
                (["--slurm-node=one:0:100"], {}, "1 to 1024 workers"),
                (["--slurm-node=one:1:100", "--slurm=1"], {}, "only one of"),
                (["--slurm-node=one:1:100"], {}, "only inside an allocation"),
                ([], {"OPTMILL_CPUS": "two"}, "OPTMILL_CPUS takes a number")):
            done = self.optmill("analyze", "build", *words, status=2,
                                env={**outside, **environment})
            self.assertIn(message, done.stderr)
        self.assertIn("usage: sbatch", self.start(SCRIPT, "build", env=outside).finish(2))
