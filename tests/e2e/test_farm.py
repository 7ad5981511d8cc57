"""Remote workers on loopback: where the files are, and workers that come, go and fail."""
import json
import os
import shutil
import signal
import time

from farm_support import FarmCase, wait_until, with_faults
from remark_support import remark
from support import RELEASE, tool


class Placements(FarmCase):
    def test_shared_files_and_travelling_bytes(self):
        self.mixed_build()
        self.write("build/torn.opt.yaml", remark() + remark()[:60])
        self.write("build/notes.txt", "no object")
        tool("ar", "rcT", "thin.a", "dwz/single-program", "notes.txt", cwd=self.dir / "build")
        self.run_locally("build", status=3)
        for roots in ["--root", self.dir], []:
            with self.subTest(roots=roots):
                worker = self.worker("-j2", "--name", "far", *roots, cwd="/")
                self.coordinator("build", "--min-workers", 2).finish(3)
                worker.finish()
                self.assert_same_as_local()
                fetched = self.total("fetched_bytes")
                self.assertTrue(fetched == 0 if roots else 0 < fetched < self.total("bytes"))
                lines = [json.loads(line) for name in ("far-1", "far-2")
                         for line in (self.dir / f"out/run/worker-{name}.jsonl").read_text()
                         .splitlines()]
                self.assertEqual(len(lines), self.summary()["tasks"])

    def test_a_large_file_travels_once_in_parts_and_is_cached_by_part(self):
        # One remark lies across the middle, where the second part starts, and far beyond it.
        half = remark(text="x" * 2000) * 8000
        self.write("build/big.opt.yaml", half + remark(text="y" * 300000, line=2) + half + "junk\n")
        self.write("build/big.prof", "".join(
            f"f{i}:{i + 9}:1\n" + f" 1: {i + 9}\n" + f"# {'z' * 4000}\n" for i in range(8500)))
        self.run_locally("build", status=3)
        for hits in 0, 3:
            self.worker("--cache", "cache")
            self.coordinator("build").finish(3)
            self.assert_same_as_local()
            kinds = [json.loads(line)["kind"] for path in (self.dir / "out/run").glob("worker-*")
                     for line in path.read_text().splitlines()]
            reads = [kind for kind in kinds if kind not in ("deal", "shard")]
            self.assertEqual((len(reads), self.summary()["cache"]["hits"]), (4, hits))

    def test_a_result_larger_than_the_credit_window(self):
        self.write("build/wide.opt.yaml", "".join(
            remark(line=i + 1, text=os.urandom(2000).hex()) for i in range(1600)))
        self.run_locally("build", "--format", "json")
        self.worker()
        self.coordinator("build", "--format", "json").finish()
        self.assert_same_as_local()
        self.assertGreater(self.total("result_bytes"), 6 << 20)

    def test_another_file_at_the_same_path_is_not_taken_for_the_coordinators(self):
        self.small_build(1)
        self.run_locally("build")
        coordinator = self.coordinator("build")
        os.utime(self.dir / "build/unit0.opt.yaml", (1, 1))
        self.worker("--root", self.dir)
        coordinator.finish()
        self.assert_same_as_local()
        self.assertGreater(self.total("fetched_bytes"), 0)

    def test_offers_merge_in_the_order_of_their_names(self):
        self.mixed_build()
        self.small_build(3, folder="other")
        self.small_build(2, folder="own")
        self.run_locally("own", "build", "other", "--format", "json")
        for name in "build", "other":
            (self.dir / "far").mkdir(exist_ok=True)
            shutil.move(self.dir / name, self.dir / "far")
        coordinator = self.coordinator("own", "--min-workers", 3, "--format", "json")
        self.worker("--offer", "other", cwd=self.dir / "far")
        self.worker("--offer", "build", "-j2", "--root", "/", cwd=self.dir / "far")
        coordinator.finish()
        self.assert_same_as_local()

    def test_a_worker_reads_only_under_its_roots(self):
        self.small_build(1)
        self.write("build-private/secret.opt.yaml", remark(function="secret"))
        (self.dir / "build/link.opt.yaml").symlink_to("../build-private/secret.opt.yaml")
        self.worker("--offer", "build")
        self.coordinator().finish(3)
        self.assertEqual(self.problems(),
                         {"build/link.opt.yaml": "it lies outside the worker's roots (--root)"})
        self.assertEqual(self.query("out", "--function", "secret", status=3), [])

        # The coordinator may read it, so there the file travels.
        self.run_locally("build")
        self.worker("--root", "build")
        self.coordinator("build").finish()
        self.assert_same_as_local()
        self.assertGreater(self.total("fetched_bytes"), 0)


class ComingAndGoing(FarmCase):
    def slow_worker(self, *arguments):
        return self.worker("--root", self.dir, *arguments, env=with_faults())

    def stalled_worker(self, *arguments):
        worker = self.slow_worker(*arguments)
        wait_until((self.dir / "stalled").exists, "the stall")
        return worker

    def test_a_persistent_worker_starts_first_and_serves_run_after_run(self):
        self.small_build()
        self.run_locally("build")
        worker = self.worker("--persist", "--timeout", 0)
        for _ in range(2):
            self.coordinator("build").finish()
            self.assert_same_as_local()
        worker.process.terminate()
        self.assertEqual(worker.finish(), "")

    def test_one_leaves_and_another_joins_late(self):
        self.small_build(12, "slow")
        self.run_locally("build")
        coordinator = self.coordinator("build")
        early = self.slow_worker("--name", "early", "--cache", "cache")
        wait_until(lambda: any((self.dir / "cache").glob("*/*")), "a first result")
        early.process.terminate()
        early.finish()
        self.worker("--name", "late")
        self.assertNotIn("lost", coordinator.finish())
        self.assert_same_as_local()
        tasks = {worker["name"]: worker["tasks"] for worker in self.summary()["workers"]}
        self.assertTrue(tasks["early"] and tasks["late"] and sum(tasks.values()) == 12, tasks)

    def test_a_straggler_is_overtaken(self):
        self.small_build(1, "stall")
        self.run_locally("build")
        coordinator = self.coordinator("build", "--lease", 600)
        self.stalled_worker()
        self.worker()
        coordinator.finish()
        self.assert_same_as_local()
        self.assertEqual((self.summary()["reissues"], self.summary()["tasks"]), (1, 1))

    def test_heartbeats_keep_a_lease_and_a_stopped_worker_loses_it(self):
        self.small_build(1, "stall")
        self.run_locally("build")
        coordinator = self.coordinator("build", "--lease", 1)
        worker = self.stalled_worker("--name", "sleeper")
        time.sleep(1.5)
        self.assertNotIn("lost", coordinator.said())
        os.kill(worker.children()[0], signal.SIGSTOP)
        coordinator.wait_for("lost the worker sleeper: its lease ran out")
        self.worker()
        coordinator.finish()
        self.assert_same_as_local()
        self.assertEqual(self.summary()["retries"], 1)

    def test_an_input_that_kills_every_worker_is_named(self):
        self.small_build(2)
        self.write("build/poison.opt.yaml", remark() * 400)
        worker = self.slow_worker()
        self.coordinator("build", "--lease", 1).finish(3)
        self.assertEqual(list(self.problems()), ["build/poison.opt.yaml"])
        self.assertIn("ended a worker 9 times", self.problems()["build/poison.opt.yaml"])
        self.assertIn("starting another", worker.said())

    def test_waiting_has_a_limit_and_keeps_the_last_report(self):
        self.small_build(1)
        self.analyze("build")
        self.run_locally("build")
        few = self.coordinator("build", "--min-workers", 2, "--worker-timeout", 1)
        self.assertIn("only 0 of 2 workers came in 1 s", few.finish(2))
        none = self.coordinator("build", "--worker-timeout", 1)
        self.assertIn("no worker that could read the input has come for 1 s", none.finish(2))
        self.assert_same_as_local()
        self.assertIn("no coordinator has answered", self.worker("--timeout", 0).finish(2))

    def test_64_workers(self):
        self.small_build(200)
        self.run_locally("build", "--format", "json", program=RELEASE)
        workers = self.start(RELEASE, "worker", "--connect", self.endpoint, "-j64")
        self.optmill("analyze", "build", "-j0", "--listen", self.endpoint, "--min-workers", 64,
                     "-o", "out", "--format", "json", program=RELEASE)
        workers.finish()
        self.assert_same_as_local()
        self.assertEqual(len(self.summary()["workers"]), 64)
        self.assertLess(self.summary()["coordinator"]["peak_memory"],
                        self.summary("local")["coordinator"]["peak_memory"] + (64 << 20))
