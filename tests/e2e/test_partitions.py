"""A build that is split into partitions gives the reports of one that is held whole."""
import json
import os
import random
import shutil
import signal
import unittest
from collections import Counter

import random_program
from farm_support import FarmCase, wait_until, with_faults
from perf_support import Recording, offset_of
from remark_support import real_build
from site_support import remark
from support import DATA, OPTMILL, RELEASE, report_files, tool
from test_faults import CAN_MOUNT

# A build of 256 remarks then counts as large.
FINE = {"OPTMILL_GRAIN": "2048"}
ALL_FORMATS = "--format=html,json,text,sarif,markdown"
SPLIT = ["--memory=256M", "--work-dir=work"]


class SplitCase(FarmCase):
    def run_whole(self, *arguments, command="analyze", **options):
        self.optmill(command, *arguments, "-o", "local", "--memory=1T", env={**os.environ, **FINE},
                     **options)
        self.assertEqual(self.tasks("local")["merge"], 0)

    def run_split(self, *arguments, command="analyze", env=os.environ, **options):
        return self.optmill(command, *SPLIT, *arguments, "-o", "out", env={**env, **FINE},
                            **options)

    def tasks(self, out="out", cached=None):
        tasks = [json.loads(line) for stream in (self.dir / out).glob("run/worker-*")
                 for line in stream.read_text().splitlines()]
        return Counter(task["kind"] for task in tasks if cached in (None, task.get("cached")))

    def assert_cleaned(self):
        self.assertEqual(list((self.dir / "work").iterdir()), [])

    def assert_splits_alike(self, *arguments, **options):
        self.run_whole(*arguments, **options)
        self.run_split(*arguments, **options)
        self.assertGreater(self.tasks()["merge"], 2)
        self.assert_same_as_local()
        self.assert_cleaned()

    def report(self):
        return json.loads((self.dir / "out/report.json").read_text())


class SameReports(SplitCase):
    def test_random_programs(self):
        for seed in range(3):
            with self.subTest(seed):
                random_program.write(self.dir / f"build{seed}", seed, hot=seed % 2)
                self.assert_splits_alike(f"build{seed}", ALL_FORMATS, "--max-findings=9999")
                self.assertTrue(all(self.report()["triage"]["missed_remarks"][fate] for fate in
                                    ("reported", "made_good", "superseded", "nothing_to_do")))

    def test_workers_rank_the_misses(self):
        random_program.write(self.dir / "build", 19, hot=True)
        self.write("build/one_group.opt.yaml", "".join(
            remark("src/a.c", 100 + at, f"c{at % 90}", ("Callee", "elsewhere"), hotness=at % 7 * 99)
            for at in range(400)) + remark("src/b.c", 3, "elsewhere", topic="a/B", column=0))
        counts = set()
        for limit in 0, 3, 40:
            self.assert_splits_alike("build", "--format=json,sarif", f"--max-findings={limit}")
            self.assertGreater(min(self.tasks()["sites"], self.tasks()["groups"]), 1)
            counts |= {finding["count"] for finding in self.report()["findings"]}
        self.assertGreaterEqual(max(counts), 400)

    def test_any_number_of_partitions(self):
        random_program.write(self.dir / "build", 7)
        self.run_whole("build")
        counts = set()
        for flags in ["--memory=4G", "-j1"], ["-j12"], ["--memory=1M"]:
            self.optmill("analyze", "build", "-o", "out", "--listen", self.endpoint, *SPLIT, *flags,
                         env={**os.environ, **FINE})
            self.assert_same_as_local()
            counts.add((self.tasks()["merge"], self.tasks()["slices"]))
        self.assertEqual(len(counts), 3)

    def real(self):
        shutil.copytree(real_build(), self.dir / "build")
        shutil.copytree(DATA / "bitstream", self.dir / "build/bitstream")
        random_program.write(self.dir / "build/more", 8)

    def test_a_real_build_with_objects_traces_and_damage(self):
        self.real()
        self.write("build/torn.opt.yaml", remark("a.c", 1) + "--- !Missed\nPass: [\n")
        self.assert_splits_alike("build", ALL_FORMATS, status=3)

    def test_filters_and_ownership(self):
        self.real()
        for flags in (["--pass=inline,gvn", "--exclude-path=shared", "--third-party=src/deep"],
                      ["--function=std::", "--project-code=/usr/include"],
                      ["--text=no such words"]):
            with self.subTest(flags):
                self.assert_splits_alike("build", *flags, status=None)

    def test_opt_viewer(self):
        random_program.write(self.dir / "build", 9, hot=True)
        self.assert_splits_alike("build", "--filter=l", "--max-hottest-remarks-on-index=300",
                                 command="opt-viewer")

    def test_a_query_for_tables(self):
        random_program.write(self.dir / "build", 15)
        for question in "--table=finding_places", "--list-tables":
            arguments = "query", "build", question, "--exclude-pass=gvn"
            split = self.optmill(*arguments, *SPLIT, "--time-report", env={**os.environ, **FINE})
            self.assertIn("reduce.analyse", split.stderr)
            self.assertEqual(split.stdout, self.optmill(*arguments).stdout)
            self.assert_cleaned()

    def test_a_snapshot(self):
        random_program.write(self.dir / "build", 10)
        self.optmill("analyze", "build", "-o", "first", env={**os.environ, **FINE})
        self.assert_splits_alike("first")
        self.assertEqual((self.dir / "out/results.optmill").read_bytes(),
                         (self.dir / "first/results.optmill").read_bytes())
        self.assertEqual(self.query("out", "--function=^m1"), self.query("build", "--function=^m1"))

    def test_hotness_from_a_profile_of_hashed_names(self):
        random_program.write(self.dir / "build", 11)
        self.write("build/9.opt.yaml", remark(
            "src/a.c", 12, "m3", ("Callee", "f2"), " at callsite ", "f1", ":", ("Line", "2"),
            kind="Passed", topic="inline/Inlined"))
        self.write("named.prof", "f1:700:3\n 2: 700\nm3:40:3\n 1: 40\n")
        self.optmill("profdata", "merge", "--sample", "--extbinary", "--use-md5", "named.prof",
                     "-o", "build/run.prof")
        self.assert_splits_alike("build")
        self.assertEqual(self.report()["triage"]["ranked_by"], "profile")
        self.assertEqual([(row["function"], row["line"], row["samples"])
                          for row in self.query("out", "--table=hot_lines")][0], ("f1", 12, 700))

    def test_a_recordings_lines_count_once_across_partitions(self):
        random_program.write(self.dir / "build", 20)
        self.write("build/app.c", "__attribute__((noinline)) int far(int *p) { return ++*p; }\n"
                   "static inline int near(int *p) { return far(p) + *p + far(p + 1) + *p; }\n" +
                   "".join(f"int f{at}(int *p, int n) {{\n int s = 0;\n while (n--)\n"
                           f"  s += near(p) + far(p + {at});\n return s;\n}}\n"
                           for at in range(40)) + "int main(void) {}\n")
        tool("clang-22", "-O2", "-g", "-fsave-optimization-record", "app.c", "-o", "app",
             cwd=self.dir / "build")
        recording, pick = Recording(), random.Random(2)
        recording.map(self.dir / "build/app")
        first, end = (offset_of(self.dir / "build/app", name) for name in ("far", "main"))
        for _ in range(2000):
            recording.sample(0x10000 + pick.randrange(first, end))
        self.write("build/perf.data", recording.as_pipe())
        self.assert_splits_alike("build")
        shares = {finding["cause"]: finding["time_share"] for finding in self.report()["findings"]
                  if finding["hotness"]}
        self.assertIn("spills", shares)
        self.assertLessEqual(max(shares.values()), 100)

    def test_giants_are_cut_into_stretches(self):
        for seed in range(3):
            with self.subTest(seed):
                random_program.write(self.dir / f"build{seed}", seed, hot=seed % 2,
                                     kind=random_program.Giants)
                self.assert_splits_alike(f"build{seed}", ALL_FORMATS, "--max-findings=9999",
                                         *["--pass=inline"] * (seed % 3 == 2))

    def test_one_function_that_says_one_thing_on_every_line(self):
        for part in range(4):
            self.write(f"build/{part}.opt.yaml", "".join(
                remark("generated.c", line, "table", topic=f"sink/Kept{part % 2}")
                for line in range(1, 400)) * 16)
        self.assert_splits_alike("build", "--format=html,json")
        self.assertEqual(self.report()["remarks"]["unique"], 798)

    def test_a_file_with_too_many_places_for_a_digest(self):
        for part in range(5):
            self.write(f"build/{part}.opt.yaml", "".join(
                remark("wide.h", line, f"f{part}_{line % 9}") for line in range(1, 141)) * 8)
        self.assert_splits_alike("build")
        self.assertEqual(self.tasks()["digest"], 1)

    def test_a_giant_function_and_a_giant_line(self):
        for part in range(8):
            self.write(f"build/{part}.opt.yaml", "".join(
                remark("big.c", line % 50, "giant", f"cost {part} {line}") +
                remark("giant.h", 7, f"f{part}_{line}", ("Callee", "g"), hotness=line % 9)
                for line in range(120)))
        self.assert_splits_alike("build")
        self.assertEqual(self.tasks()["digest"], 2)

    def test_rust_crates(self):
        for seed in range(2):
            with self.subTest(seed):
                random_program.write(self.dir / f"build{seed}", seed, kind=random_program.Crates)
                objects = [DATA / "crates/built"] * (seed % 2)
                self.assert_splits_alike(f"build{seed}", *objects, ALL_FORMATS)
                self.assertLessEqual(
                    {"[?]/src/lib.rs", "[serde]/src/lib.rs", "src/main.rs",
                     "/home/.cargo/registry/dep/src/lib.rs" if objects else "[dep]/src/lib.rs"},
                    {row["file"] for row in self.query("out")})

    def test_rust_without_a_file_in_doubt(self):
        random_program.write(self.dir / "build", 3)
        self.write("build/9.opt.yaml", remark("src/map.rs", 4, "_RNvC9hashbrown3get", column=0))
        self.assert_splits_alike("build")
        self.assertIn("[hashbrown]/src/map.rs", {row["file"] for row in self.query("out")})

    def test_a_demangler_runs_on_the_coordinator(self):
        shutil.copytree(real_build(), self.dir / "build")
        random_program.write(self.dir / "build/more", 12)
        self.assert_splits_alike("build", "--demangler=sed s/^/told_/", ALL_FORMATS)
        self.assertIn("told_", (self.dir / "out/index.html").read_text())
        self.assert_splits_alike("build", "--demangler=sed s/^/told_/", "--function=^told_f1")
        self.assertTrue(json.loads((self.dir / "out/report.json").read_text())["findings"])
        done = self.run_split("build", "--demangler=true", status=2)
        self.assertEqual(done.stderr.count("printed fewer lines"), 1)
        self.assert_cleaned()


class Listings(SplitCase):
    def assert_prints_alike(self, *arguments, memory="256M", split=True):
        whole = self.optmill(*arguments)
        done = self.optmill(*arguments, f"--memory={memory}", "--work-dir=work", "--time-report",
                            env={**os.environ, **FINE})
        self.assertEqual("reduce.merge" in done.stderr, split)
        self.assertEqual(done.stdout, whole.stdout)
        self.assertFalse(list(self.dir.glob("work/*")))
        return done.stdout.splitlines()

    def test_remarks_in_any_order_and_format(self):
        random_program.write(self.dir / "build", 17, hot=True)
        random_program.write(self.dir / "build/rust", 17, kind=random_program.Crates)
        for flags in ([], ["--format=csv", "--sort=hotness"], ["--format=jsonl", "--sort=message"],
                      ["--sort=file", "--pass=inline"], ["--sort=line", "--exclude-path=shared"]):
            with self.subTest(flags):
                self.assertGreater(len(self.assert_prints_alike("query", "build", *flags)), 500)

    def test_a_limit_and_no_match(self):
        random_program.write(self.dir / "build", 18, hot=True)
        top = self.assert_prints_alike("query", "build", "--sort=hotness", "--limit=70")
        self.assertEqual(len(top), 70)
        self.assertEqual(len(self.assert_prints_alike("query", "build", "--format=csv",
                                                      "--text=no such words")), 1)

    def test_a_reader_that_leaves_early(self):
        random_program.write(self.dir / "build", 18)
        done = self.optmill("-c", f'"$0" query build {" ".join(SPLIT)} | head -n 1', OPTMILL,
                            program="sh", env={**os.environ, **FINE})
        self.assertEqual((len(done.stdout.splitlines()), done.stderr), (1, ""))
        self.assert_cleaned()

    def test_a_search_of_a_snapshot_is_split_only_if_it_finds_much(self):
        for seed in range(4):
            random_program.write(self.dir / f"build/{seed}", seed, kind=random_program.Crates)
        self.optmill("analyze", "build", "-o", "out", "--format=json", env={**os.environ, **FINE})
        self.assertTrue(self.assert_prints_alike("query", "out", "--exclude-path=^src/lib"))
        self.assertTrue(self.assert_prints_alike("query", "out", "--path=^src/main",
                                                 "--pass=prologepilog", split=False))


class Faults(SplitCase):
    def setUp(self):
        super().setUp()
        random_program.write(self.dir / "build", 13)
        self.run_whole("build")

    def faulty(self, fault, attempt):
        return {**with_faults(), **FINE, "WORK_FAULT": fault, "WORK_FAULT_FROM": str(attempt)}

    def last_night(self):
        self.optmill("analyze", "build/0.opt.yaml", "-o", "out")
        return report_files(self.dir / "out")

    def test_a_worker_is_killed_in_any_stage(self):
        self.run_split("build")
        last = self.summary()["tasks"]
        for attempt in range(10, last, last // 4):
            with self.subTest(attempt):
                self.run_split("build", env=self.faulty("once", attempt))
                (self.dir / "died").unlink()
                self.assertEqual(self.summary()["retries"], 1)
                self.assert_same_as_local()
                self.assert_cleaned()

    def test_a_task_that_kills_every_worker_ends_the_run(self):
        before = self.last_night()
        done = self.run_split("build", env=self.faulty("poison", 30), status=2)
        self.assertRegex(done.stderr, r'the task "\w+" failed 3 times: .*[Kk]illed')
        self.assertEqual(report_files(self.dir / "out"), before)
        self.assert_cleaned()

    def test_a_signal_in_mid_reduce(self):
        before = self.last_night()
        run = self.start(OPTMILL, "analyze", "build", "-o", "out", *SPLIT,
                         env=self.faulty("stall", 30))
        wait_until((self.dir / "stalled").exists, "a reduce task")
        self.assertTrue(list(self.dir.glob("work/optmill-work-*/*")))
        run.process.send_signal(signal.SIGTERM)
        run.finish(-signal.SIGTERM)
        self.assertEqual(report_files(self.dir / "out"), before)
        self.assert_cleaned()

    def test_a_damaged_work_folder_is_noticed(self):
        before = self.last_night()
        run = self.start(OPTMILL, "analyze", "build", "-o", "out", *SPLIT, "-j1",
                         env=self.faulty("held", 30))
        wait_until(lambda: list(self.dir.glob("holding-*")), "a reduce task")
        for path in self.dir.glob("work/*/*"):
            path.write_bytes(bytes(path.stat().st_size))
        self.write("released", "")
        self.assertRegex(run.finish(2), r"the work folder's file \d+ is damaged")
        self.assertEqual(report_files(self.dir / "out"), before)

    @unittest.skipUnless(CAN_MOUNT, "this user may not mount a file system")
    def test_a_full_work_folder(self):
        before = self.last_night()
        for room in "4K", "300K", "900K":
            script = f"""mkdir -p work && mount -t tmpfs -o size={room} none work
                "$0" analyze build -o out {" ".join(SPLIT)}; status=$?
                ls work; exit $status"""
            done = self.optmill("-rm", "sh", "-c", script, OPTMILL, program="unshare", status=2,
                                env={**os.environ, **FINE})
            self.assertRegex(done.stderr, r"/work/.*No space left on device \(--work-dir\)")
            self.assertEqual(done.stdout, "")
            self.assertEqual(report_files(self.dir / "out"), before)

    def test_a_work_folder_that_cannot_be_made(self):
        self.write("work", "a file")
        self.assertRegex(self.run_split("build", status=2).stderr, r"work: .*\(--work-dir\)")


class Farm(SplitCase):
    def setUp(self):
        super().setUp()
        random_program.write(self.dir / "build", 14, hot=True)
        (self.dir / "work").mkdir()
        self.run_whole("build")

    def farm(self, *flags, **variables):
        return self.coordinator("build", "--work-dir=work", "--min-workers=2", *flags,
                                env={**os.environ, **FINE, **variables})

    def fetched_by_reducers(self, name):
        tasks = [json.loads(line) for stream in self.dir.glob(f"out/run/worker-{name}*")
                 for line in stream.read_text().splitlines()]
        reducing = [task for task in tasks if task["kind"] != "remarks-yaml"]
        self.assertTrue(reducing and all(task["phases"]["read"]["cpu_us"] for task in reducing))
        return sum(task["fetched_bytes"] for task in reducing)

    def test_one_worker_shares_the_work_folder_and_one_does_not(self):
        run = self.farm()
        workers = [self.worker("--name=near", "--work-dir=work"), self.worker("--name=far")]
        for process in run, *workers:
            process.finish()
        self.assert_same_as_local()
        self.assert_cleaned()
        self.assertEqual(self.fetched_by_reducers("near"), 0)
        self.assertGreater(self.fetched_by_reducers("far"), 0)

    def test_workers_stay_while_the_coordinator_is_busy_for_longer_than_a_lease(self):
        self.write("bin/git", "#!/bin/sh\ntouch asked; sleep 3; exit 1\n").chmod(0o755)
        self.write("build/src/a.c", "int a;\n")
        (self.dir / "build/.git").mkdir()
        run = self.farm("--lease=1", PATH=f"{self.dir}/bin:{os.environ['PATH']}")
        self.worker("-j2")
        self.assertNotIn("lost the worker", run.finish())
        self.assertTrue(list(self.dir.rglob("asked")))
        self.assertEqual(len(self.summary()["workers"]), 2)

    def test_another_takes_over_from_a_worker_that_hangs(self):
        run = self.farm()
        self.worker("--work-dir=work", "--name=hangs",
                    env={**with_faults(), "WORK_FAULT": "stall", "WORK_FAULT_FROM": "20"})
        self.worker("--name=far")
        run.finish()
        self.assertTrue((self.dir / "stalled").exists())
        self.assertGreater(self.summary()["reissues"], 0)
        self.assert_same_as_local()
        self.assert_cleaned()


class Cached(SplitCase):
    def setUp(self):
        super().setUp()
        random_program.write(self.dir / "build", 16, files=40)
        for repeat in range(3):
            shutil.copytree(self.dir / "build", self.dir / f"build/again{repeat}",
                            ignore=shutil.ignore_patterns("again*"))
        self.write("build/z.opt.yaml", self.source(1))
        self.write("src/z.c", "int z;\n" * 30)

    @staticmethod
    def source(line):
        return "".join(remark("src/z.c", line + at, "zebra", ("Cost", "5")) for at in range(3))

    def night(self, *flags):
        """Returns how many tasks of each kind were run."""
        self.run_whole("build", *flags)
        self.run_split("build", "--cache=cache", *flags)
        self.assert_same_as_local()
        return self.tasks(cached=False)

    def test_only_what_changed_is_done_again(self):
        first = self.night()
        total = first.total() + self.tasks(cached=True).total()  # copies of a file are split once
        self.assertEqual(self.tasks(cached=True).keys() - {"survey", "split"}, set())
        self.assertGreater(first["merge"], 10)
        self.assertEqual(self.night(), {})
        self.assertEqual(self.summary()["reduce_cache"], {"hits": total, "misses": 0})

        self.write("build/z.opt.yaml", self.source(11))
        self.write("src/z.c", "int z;\n" * 40)
        moved = self.night()
        self.assertEqual((moved["merge"], moved["slices"]), (1, 1))
        self.assertEqual(moved["analyse"], first["analyse"] // first["merge"])

    def test_whatever_changes_the_reports_are_right(self):
        self.night()
        self.write("src/z.c", "int z;\n")
        self.night()
        self.night("--exclude-pass=gvn", "--third-party=src/deep")
        self.write("build/new.opt.yaml", remark("src/new.c", 3, "f1", kind="Passed", topic="a/B"))
        self.night()
        (self.dir / "build/3.opt.yaml").unlink()
        self.night()

    def test_entries_that_are_gone_or_damaged_are_misses(self):
        self.night()
        for number, path in enumerate(sorted(self.dir.glob("cache/*/*"))):
            if number % 5 == 0:
                path.unlink()
            elif number % 5 == 1:
                path.write_bytes(path.read_bytes()[:-1])
        self.assertTrue(self.night() and self.tasks(cached=True))
        self.assertEqual(self.night(), {})


class Memory(SplitCase):
    def test_a_small_build_needs_no_work_folder(self):
        self.small_build()
        done = self.optmill("analyze", "build", *SPLIT, program=RELEASE)
        self.assertFalse((self.dir / "work").exists())
        self.assertNotIn("--memory", done.stderr)

    def test_a_bound_that_was_not_kept_is_said(self):
        self.small_build()
        self.assertRegex(self.optmill("query", "build", "--memory=1M").stderr,
                         r"warning: a process held \d+ MiB, which is more than --memory 1M")

    def test_a_size_that_is_none(self):
        for size in "", "0", "2GB", "-1", "much":
            self.assertIn("--memory takes a size such as 512M or 2G",
                          self.optmill("analyze", ".", f"--memory={size}", status=2).stderr)
