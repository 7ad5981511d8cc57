"""A coordinator, Redis and three workers on hosts of their own, under every fault at once."""
import os
import random
import re
import signal

from farm_support import FarmCase, Host, needs_namespaces, wait_until, with_faults
from remark_support import remark

HUB = "10.77.0.1"
TASKS = 30


@needs_namespaces
class Hosts(FarmCase):
    def setUp(self):
        super().setUp()
        self.endpoint = f"tcp://{HUB}:7440"
        self.hub = Host(self.addCleanup, "hub")
        self.hub.run(f"ip address add {HUB}/32 dev lo")
        self.hosts = {name: self.add_host(name, number)
                      for number, name in enumerate(["stopped", "lossy", "cut"], 1)}
        self.optmill("keygen", "keys")

    def add_host(self, name, number):
        host = Host(self.addCleanup, name)
        self.hub.run(f"ip link add name {name} type veth peer name wire netns {host.pid}\n"
                     f"ip address add 10.77.{number}.1/24 dev {name}\nip link set dev {name} up")
        host.run(f"ip address add 10.77.{number}.2/24 dev wire\nip link set dev wire up\n"
                 f"ip route add {HUB} via 10.77.{number}.1")
        return host

    def worker_on(self, name):
        return self.worker("--key", "keys/worker.key", "--root", self.dir, env=with_faults(),
                           inside=self.hosts[name].inside(self.dir))

    def start_run(self):
        return self.coordinator("build", "--key", "keys/coordinator.key", "--lease", 2,
                                "--min-workers", 3, "--cache", f"redis://{HUB}:6379",
                                inside=self.hub.inside(self.dir))

    def wait_for_results(self):
        def count():
            return int(self.hub.run(f"redis-cli -h {HUB} dbsize"))
        before = count()
        wait_until(lambda: count() >= before + 3, "progress")

    def test_the_report_is_that_of_a_quiet_local_run(self):
        noise = random.Random(6)
        for unit in range(TASKS):
            self.write(f"build/slow{unit}.opt.yaml", "".join(
                remark(file=f"{unit}.c", line=line + 1, text=noise.randbytes(80).hex())
                for line in range(200)))
        self.run_locally("build")
        # This host has none of the files, and its link drops what a short queue cannot hold.
        self.hosts["lossy"].run(f"mount -t tmpfs none {self.dir}/build")
        self.hub.run("tc qdisc add dev lossy root tbf rate 1mbit burst 3000 limit 6000")
        redis = self.redis("--bind", HUB, "--protected-mode", "no", port=6379,
                           inside=self.hub.inside(self.dir))
        workers = {name: self.worker_on(name) for name in self.hosts}

        first = self.start_run()
        self.wait_for_results()
        first.kill()
        second = self.start_run()
        self.wait_for_results()

        child = workers["stopped"].children()[0]
        os.kill(child, signal.SIGSTOP)
        self.hub.run("ip link set dev cut down")
        workers["lossy"].kill()
        redis.kill()
        for name in self.hosts:
            second.wait_for(f"lost the worker {name}")
        os.kill(child, signal.SIGCONT)
        self.hub.run("ip link set dev cut up")
        workers["lossy"] = self.worker_on("lossy")

        self.assertEqual(second.finish().count("warning: cache"), 1)
        self.assert_same_as_local()
        self.assertEqual(self.summary()["tasks"], TASKS)
        self.assertGreater(self.summary()["retries"], 0)
        self.assertGreater(self.total("fetched_bytes"), 0)
        dropped = re.search(r"dropped (\d+)", self.hub.run("tc -s qdisc show dev lossy"))
        self.assertGreater(int(dropped[1]), 0)
