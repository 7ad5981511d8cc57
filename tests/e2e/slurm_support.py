"""A real Slurm cluster of two nodes, in a network of its own."""
import os

from farm_support import Background, FarmCase, Host, wait_until
from support import OPTMILL, scratch_folder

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
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1000
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherParams=OverMemoryKill
JobAcctGatherFrequency=task=1
KillWait=1
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=one NodeHostname=localhost Port=17001 CPUs=2 RealMemory=4000
NodeName=two NodeHostname=localhost Port=17002 CPUs=3 RealMemory=6000
PartitionName=build Nodes=ALL Default=YES State=UP
"""


class SlurmCase(FarmCase):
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
