"""Coordinators, workers and Redis servers that run beside a test."""
import functools
import json
import os
import shutil
import socket
import subprocess
import time
import unittest
from pathlib import Path

from object_matrix import MATRIX, build_matrix
from remark_support import real_build, remark
from support import DATA, OPTMILL, ROOT, Case, report_files, scratch_folder, tool

PATIENCE = 120


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{what} did not happen"
        time.sleep(0.02)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def namespaces_are_refused():
    return subprocess.run(["unshare", "-n", "-u", "-m", "true"], capture_output=True).returncode


needs_namespaces = unittest.skipIf(namespaces_are_refused(),
                                   "this machine refuses to make namespaces")


@functools.cache
def with_faults():
    """An environment in which a file's name can slow, stall or kill a worker: worker_faults.c."""
    library = scratch_folder(unittest.addModuleCleanup) / "faults.so"
    tool("gcc", "-shared", "-fPIC", "-D_GNU_SOURCE", ROOT / "tests/e2e/worker_faults.c", "-o",
         library)
    return {**os.environ, "LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}


class Background:
    """A process whose output goes to a file. It is killed when the test ends."""

    def __init__(self, add_cleanup, folder, command, **options):
        self.log = scratch_folder(add_cleanup) / "output"
        with self.log.open("w") as output:
            self.process = subprocess.Popen([str(word) for word in command], stdout=output,
                                            stderr=output, stdin=subprocess.DEVNULL,
                                            **{"cwd": folder, **options})
        add_cleanup(self.kill)

    def said(self):
        return self.log.read_text(errors="replace")

    def wait_for(self, text):
        wait_until(lambda: self.process.poll() is not None or text in self.said(), repr(text))
        assert text in self.said(), self.said()

    def children(self):
        pid = self.process.pid
        return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def finish(self, status=0):
        self.process.wait(PATIENCE)
        assert self.process.returncode == status and "Sanitizer" not in self.said(), \
            f"status {self.process.returncode}\n{self.said()}"
        return self.said()


class FarmCase(Case):
    def setUp(self):
        super().setUp()
        self.port = free_port()
        self.endpoint = f"tcp://127.0.0.1:{self.port}"

    def start(self, *command, **options):
        return Background(self.addCleanup, self.dir, command, **options)

    def coordinator(self, *arguments, inside=(), **options):
        """Start `analyze` into "out", with no workers of its own."""
        started = self.start(*inside, OPTMILL, "analyze", "-j0", "-o", self.dir / "out", "--listen",
                             self.endpoint, *arguments, **options)
        started.wait_for("listening on")
        return started

    def worker(self, *arguments, inside=(), **options):
        return self.start(*inside, OPTMILL, "worker", "--connect", self.endpoint, "-j1", *arguments,
                          **options)

    def redis(self, *settings, port=None, inside=()):
        port = port or free_port()
        server = self.start(*inside, "redis-server", ROOT / "deploy/redis/optmill.conf", "--bind",
                            "127.0.0.1", "--port", port, *settings)
        server.wait_for("eady to accept")
        server.port, server.url = port, f"redis://127.0.0.1:{port}"
        return server

    def mixed_build(self):
        """Remarks, traces, profiles, damage, and objects with every kind of companion file."""
        build_matrix()
        shutil.copytree(real_build(), self.dir / "build")
        shutil.copytree(DATA / "bitstream", self.dir / "build/bitstream")
        for name in "split", "dwz":
            shutil.copytree(MATRIX / name, self.dir / "build" / name)
        for name in "clang-stripped-program", "clang-program.debug":
            shutil.copy(MATRIX / "linked" / name, self.dir / "build")
        shutil.copy(DATA / "profiles/line/lua-calls.txt", self.dir / "build/calls.prof")
        shutil.rmtree(self.dir / "build/cxx")

    def small_build(self, count=12, name="unit", folder="build"):
        """Files that are a task each."""
        for unit in range(count):
            self.write(f"{folder}/{name}{unit}.opt.yaml", "".join(
                remark(file=f"{folder}{unit}.c", line=line + 1, function=f"f{unit}_{line // 9}")
                for line in range(300)))

    def run_locally(self, *arguments, **options):
        self.optmill("analyze", "-j1", "-o", self.dir / "local", *arguments, **options)

    def assert_same_as_local(self, out="out"):
        ours, local = report_files(self.dir / out), report_files(self.dir / "local")
        self.assertEqual(sorted(ours), sorted(local))
        self.assertEqual([name for name in local if ours[name] != local[name]], [])

    def summary(self, out="out"):
        return json.loads((self.dir / out / "run/summary.json").read_text())

    def total(self, counter, out="out"):
        return sum(worker[counter] for worker in self.summary(out)["workers"])

    def problems(self):
        report = json.loads((self.dir / "out/report.json").read_text())
        return {problem["path"]: problem["message"] for problem in report["problems"]}


class Host:
    """Network, name and mounts of its own, which last as long as the process that holds them."""

    def __init__(self, add_cleanup, name):
        self.holder = Background(add_cleanup, "/", [
            "unshare", "-n", "-u", "-m", "sh", "-c",
            f"hostname {name} && ip link set lo up && echo ready && exec sleep 600"])
        self.holder.wait_for("ready")
        self.pid = self.holder.process.pid

    def inside(self, folder="/"):
        return ["nsenter", "-t", self.pid, "-n", "-u", "-m", f"--wdns={folder}"]

    def run(self, script, **options):
        return tool(*self.inside(), "sh", "-ec", script, **options)
