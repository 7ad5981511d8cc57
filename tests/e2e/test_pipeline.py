"""Workers, their deaths and their streams; signals; the output folder."""
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

from remark_support import counts, real_build, remark
from support import OPTMILL, Case, report_files, scratch_folder, tool


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


class Faults(Case):
    @classmethod
    def setUpClass(cls):
        cls.shim = scratch_folder(cls.addClassCleanup) / "faults.so"
        tool("gcc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", cls.shim,
             Path(__file__).with_name("worker_faults.c"))

    def setUp(self):
        super().setUp()
        for line in range(12):
            self.write(f"in/{line}.opt.yaml", remark(line=line))
        (self.dir / "tmp").mkdir()
        self.env = {**os.environ, "LD_PRELOAD": str(self.shim), "TMPDIR": str(self.dir / "tmp"),
                    "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0", "TERM": "xterm"}

    def summary(self):
        return json.loads((self.dir / "out/run/summary.json").read_text())

    def test_a_dead_workers_task_is_retried(self):
        self.write("in/5-once.opt.yaml", remark(line=99))
        self.analyze("in", "-j1", out="quiet")
        self.analyze("in", "-j1", env=self.env)
        self.assertEqual(report_files(self.dir / "out"), report_files(self.dir / "quiet"))
        self.assertEqual(self.summary()["retries"], 1)
        self.assertEqual(len(self.summary()["workers"]), 2)

    def test_a_file_that_kills_workers_is_narrowed_down_and_named(self):
        self.write("in/5-poison.opt.yaml", remark(line=99))
        report = self.analyze("in", "-j2", env=self.env, status=3)
        self.assertEqual(counts(report), (12, 12, 12))
        [problem] = report["problems"]
        self.assertEqual(problem["path"], "in/5-poison.opt.yaml")
        self.assertRegex(problem["message"], "worker.*signal 9")

    def stalled_run(self):
        self.write("in/stall.opt.yaml", remark())
        (self.dir / "stalled").unlink(missing_ok=True)
        process = subprocess.Popen([OPTMILL, "analyze", "in", "-o", "out", "-j3"], cwd=self.dir,
                                   env=self.env, start_new_session=True, stderr=subprocess.PIPE,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.stderr.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        wait_until((self.dir / "stalled").exists)
        wait_until(lambda: len(children.read_text().split()) == 3)
        return process, children.read_text().split()

    def test_an_ended_run_leaves_no_worker_and_the_previous_report(self):
        self.analyze("in")
        before = report_files(self.dir / "out")
        for send, number in [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM),
                             (os.kill, signal.SIGKILL)]:
            with self.subTest(number.name):
                process, workers = self.stalled_run()
                send(process.pid, number)
                self.assertEqual(process.wait(60), -number)
                wait_until(lambda: not any(map(is_running, workers)))
                self.assertEqual(report_files(self.dir / "out"), before)
                if number != signal.SIGKILL:
                    self.assertEqual(list((self.dir / "tmp").iterdir()), [])
                    self.assertEqual(process.stderr.read(), b"")
        self.assertEqual(counts(self.analyze("in"))[0], 13)
        self.assertFalse((self.dir / "out/.optmill-staging").exists())

    def test_progress_shows_on_a_terminal_only(self):
        for name in "abc":
            self.write(f"in/slow-{name}.opt.yaml", remark() * 500)
        command = ["opt-stats", "in", "-j1"]
        self.assertEqual(self.optmill(*command, env=self.env).stderr, "")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run([OPTMILL, *command], cwd=self.dir, env=self.env, stderr=theirs, check=True,
                       stdout=subprocess.DEVNULL)
        shown = os.read(ours, 65536).decode()
        self.assertRegex(shown, r"\r\[#+-+\] +\d+% of [\d.]+ KiB, [\d.]+ \w+/s, \d:\d\d left")
        self.assertTrue(shown.endswith("\r\x1b[K"))


class Streams(Case):
    def test_one_worker_or_seven_give_the_same_report(self):
        self.analyze(real_build(), "-j1", out="one")
        self.analyze(real_build(), "-j7", out="seven")
        self.assertEqual(report_files(self.dir / "one"), report_files(self.dir / "seven"))
        self.assertEqual(len(list((self.dir / "seven/run").glob("worker-*.jsonl"))), 7)

    def test_the_streams_add_up_to_the_summary_and_the_trace(self):
        files = sorted(real_build().rglob("*.opt.yaml"))
        report = self.analyze(*files, "-j3")
        run = self.dir / "out/run"
        summary = json.loads((run / "summary.json").read_text())
        tasks = []
        for worker in summary["workers"]:
            lines = (run / f"worker-{worker['name']}.jsonl").read_text().splitlines()
            self.assertEqual(len(lines), worker["tasks"])
            tasks += map(json.loads, lines)
        self.assertEqual((summary["tasks"], summary["retries"], summary["cache"]),
                         (len(tasks), 0, {"hits": 0, "misses": 0}))
        self.assertEqual(sum(task["bytes"] for task in tasks), sum(f.stat().st_size for f in files))
        self.assertEqual(sum(task["rows"] for task in tasks), report["remarks"]["read"])
        self.assertTrue(all(t["peak_memory"] and t["phases"]["read"]["wall_us"] for t in tasks))
        events = json.loads((run / "trace.json").read_text())["traceEvents"]
        self.assertEqual(sum(event["name"] == "remarks-yaml" for event in events), len(tasks))

    def test_parallel_runs_append_whole_tables(self):
        self.write("a.opt.yaml", remark())
        command = [OPTMILL, "opt-stats", ".", "--time-report", "--stats",
                   "--info-output-file", "log"]
        runs = [subprocess.Popen(command, cwd=self.dir, stdout=subprocess.DEVNULL)
                for _ in range(4)]
        self.assertEqual([run.wait(60) for run in runs], [0] * 4)
        log = (self.dir / "log").read_text()
        self.assertEqual(re.findall(r"(?m)^optmill .*|read\.remarks-yaml|retries", log),
                         ["optmill time report", "read.remarks-yaml", "optmill statistics",
                          "retries"] * 4)


class OutputFolder(Case):
    def test_an_earlier_report_is_no_input_unless_named(self):
        shutil.copytree(real_build(), self.dir / "build")
        first = self.analyze("build", out="build/report")
        self.assertEqual(self.analyze("build", out="build"), first)
        (self.dir / "build/report/.optmill-files").unlink()
        self.assertEqual(self.analyze("build", out="build"), first)
        self.assertEqual(self.analyze("build/report"), first)

    def test_the_users_files_stay_and_our_old_ones_go(self):
        self.write("a.opt.yaml", remark())
        self.analyze("a.opt.yaml", "-j3")
        mine = [self.write(f"out/{name}", "mine")
                for name in ("notes", "run/notes", "site/x/notes")]
        self.analyze("a.opt.yaml", "-j1", "--format=json")
        self.assertEqual([path.read_text() for path in mine], ["mine"] * 3)
        self.assertEqual(set(report_files(self.dir / "out")),
                         {"notes", "site/x/notes", "report.json", "results.optmill",
                          ".optmill-files"})
        self.assertEqual(len(list((self.dir / "out/run").glob("worker-*"))), 1)

    def test_a_folder_in_the_way_is_kept(self):
        self.write("a.opt.yaml", remark())
        mine = self.write("out/report.txt/notes", "mine")
        done = self.optmill("analyze", "a.opt.yaml", "-o", "out", status=2)
        self.assertIn("out/report.txt: cannot create", done.stderr)
        self.assertEqual(report_files(self.dir / "out"), {"report.txt/notes": mine.read_bytes()})
