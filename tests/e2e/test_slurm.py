"""--slurm and the job array, on a real Slurm cluster of two nodes; and the systemd units."""
import os
import re
import shlex
import signal
from pathlib import Path

from farm_support import Background, FarmCase, Host, needs_namespaces, wait_until
from support import OPTMILL, ROOT, scratch_folder, tool

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket={0}/munge.socket
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool-%n
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=one NodeHostname=localhost Port=17001 CPUs=2
NodeName=two NodeHostname=localhost Port=17002 CPUs=2
PartitionName=build Nodes=ALL Default=YES State=UP
"""


@needs_namespaces
class Slurm(FarmCase):
    @classmethod
    def setUpClass(cls):
        folder = scratch_folder(cls.addClassCleanup)
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder))
        (folder / "munge.key").write_bytes(os.urandom(128))
        cls.env = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf"),
                   "PATH": f"{OPTMILL.parent}:{os.environ['PATH']}:/usr/sbin"}
        cls.host = Host(cls.addClassCleanup, "localhost")
        # Slurm resolves no name on a host that has only loopback.
        cls.host.run("ip link add name near type veth peer name far\n"
                     "ip address add 10.77.0.1/24 dev near")

        def start(command):
            Background(cls.addClassCleanup, folder, [*cls.host.inside(folder), *command.split()],
                       env=cls.env)

        start(f"munged --foreground --force --socket={folder}/munge.socket "
              f"--key-file={folder}/munge.key --pid-file={folder}/munge.pid "
              f"--seed-file={folder}/munge.seed")
        wait_until((folder / "munge.socket").exists, "munged's start")
        for command in "slurmctld -D", "slurmd -D -N one", "slurmd -D -N two":
            start(command)
        wait_until(lambda: cls.ask("sinfo -h -o '%t %D' || true") == "idle 2", "Slurm's start")

    @classmethod
    def ask(cls, script):
        return cls.host.run(script, env=cls.env).strip()

    def tearDown(self):
        wait_until(lambda: not self.ask("squeue -h"), "the release of every job")

    def in_cluster(self, *command):
        return self.start(*self.host.inside(self.dir), *command, env=self.env)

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
