"""--slurm and the job array, on a real Slurm cluster of two nodes; and the systemd units."""
import re
import shlex
import signal
from pathlib import Path

from farm_support import FarmCase, needs_namespaces, wait_until
from slurm_support import SlurmCase
from support import OPTMILL, ROOT, tool


@needs_namespaces
class Slurm(SlurmCase):
    def analyze_on(self, *arguments):
        return self.in_cluster(OPTMILL, "analyze", "build", "-o", "out", "--slurm", *arguments)

    def test_srun_places_the_workers(self):
        self.small_build()
        self.run_locally("build")
        self.analyze_on(3, "--slurm-option=--nodes=2", "--min-workers", 3, "--cache",
                        "cache").finish()
        self.assert_same_as_local()
        self.assertEqual((len(self.summary()["workers"]), self.total("fetched_bytes"),
                          self.total("input_misses")), (3, 0, 12))

    def test_keys_stay_off_command_lines_and_any_exit_releases_the_job(self):
        self.small_build(1)
        for ending in signal.SIGINT, signal.SIGKILL:
            run = self.analyze_on(2, "--min-workers", 3)
            wait_until(lambda: self.ask("squeue -h -s"), "the start of the workers")
            srun = Path(f"/proc/{run.children()[0]}")
            words = (srun / "cmdline").read_text().split("\0")
            self.assertIn("--key=-", words)
            self.assertEqual([word for word in words if len(word) >= 40 and "/" not in word], [])
            self.assertNotIn(b"secret ", (srun / "environ").read_bytes())
            run.process.send_signal(ending)
            run.finish(-ending)
            self.tearDown()

    def test_a_job_that_is_refused_or_never_starts(self):
        self.small_build(1)
        said = self.analyze_on(2, "--slurm-option=--partition=absent").finish(2)
        self.assertRegex(said, r"(?s)invalid partition.*srun has ended \(exit status 1\)")
        self.analyze_on(2, "--slurm-option=--hold", "--worker-timeout", 1).finish(2)

    def test_a_job_array_of_snapshots(self):
        for name in "first", "second":
            self.small_build(3, folder=name)
        self.run_locally("first", "second")
        self.in_cluster(ROOT / "deploy/slurm/array.sh", "night", "first", "second").finish()
        self.assert_same_as_local("night/report")
        self.in_cluster(ROOT / "deploy/slurm/array.sh", "night", "first", "absent").finish(3)
        self.assertIn("shard-2/results.optmill", (self.dir / "night/report/report.txt").read_text())


class Systemd(FarmCase):
    def test_the_units_pass_systemds_check_and_their_commands_make_a_run(self):
        units = {path.name: path.read_text().replace("/usr/local/bin/optmill", str(OPTMILL))
                 for path in (ROOT / "deploy/systemd").iterdir()}
        paths = [self.write(name, text) for name, text in units.items()]
        self.assertEqual(tool("sh", "-c", 'systemd-analyze verify "$@" 2>&1', "sh", *paths), "")

        self.small_build(2)
        self.run_locally("build")
        self.optmill("keygen", "keys")
        values = {"COORDINATOR": self.endpoint, "LISTEN": self.endpoint, "BUILD": "build",
                  "CACHE": self.redis().url, "OPTIONS": "-j1"}

        def start(unit):
            line = re.search("^ExecStart=(.*)", units[unit], re.M)[1].replace("%S", ".")
            key = re.search("^LoadCredential=key:/etc/optmill/(.*)", units[unit], re.M)[1]
            line = re.sub(r"\$\{?(\w+)\}?", lambda name: values[name[1]], line)
            return self.start(*shlex.split(line.replace("%d/key", f"keys/{key}")))

        worker = start("optmill-worker.service")
        values["OPTIONS"] = "-j0"
        start("optmill-nightly.service").finish()
        self.assert_same_as_local("optmill/report")
        worker.process.terminate()
        worker.finish()
