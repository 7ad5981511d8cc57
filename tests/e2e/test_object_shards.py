"""Objects whose tables workers merge give the results of those that the coordinator does."""
import json
import os
import shutil
import unittest

import test_partitions
from farm_support import with_faults
from object_matrix import MATRIX, build_matrix
from support import DATA, scratch_folder, tool
from test_partitions import ALL_FORMATS, FINE, SPLIT

HEADER = """long sink(long);
static inline long NAME(long value, long unused) { long lost; return sink(value) + sink(1); }
"""
# Each file has a `helper` of its own, and many of its functions tie in every number.
FUNCTION = """long f{file}_{at}(long a, long b, long c) {{
    long first = mine(a, b), never{tail};
    for (long i = 0; i < {turns}; i++)
        sink(theirs(i, c));
    return helper(first) + sink(2);
}}
"""


def setUpModule():
    """Six objects with their remarks and probes, an archive of some, and a library of all."""
    global BUILT
    BUILT = scratch_folder(unittest.addModuleCleanup)
    for header, name in ("src/mine.h", "mine"), ("third_party/theirs.h", "theirs"):
        (BUILT / header).parent.mkdir()
        (BUILT / header).write_text(HEADER.replace("NAME", name))
    for file in range(6):
        (BUILT / f"{'src' if file else 'third_party'}/{file}.c").write_text(
            '#include "../src/mine.h"\n#include "../third_party/theirs.h"\n' + "\n" * file +
            "static __attribute__((noinline)) long helper(long x) { long y; return -sink(x); }\n" +
            "".join(FUNCTION.format(file=file, at=at, turns=1 + at % 4, tail="_" * at)
                    for at in range(45)))
    sources = sorted(path.relative_to(BUILT) for path in BUILT.glob("*/*.c"))
    tool("clang-22", "-O2", "-g", "-w", "-fPIC",
         "-foptimization-record-passes=prologepilog|loop-unroll|licm",
         "-fpseudo-probe-for-profiling", "-c", *sources, cwd=BUILT)
    tool("clang-22", "-shared", *(f"{file}.o" for file in range(6)), "-o", "all.so", cwd=BUILT)
    tool("ar", "qc", "some.a", "4.o", "4.o", "5.o", cwd=BUILT)
    for file in 3, 4, 5:
        (BUILT / f"{file}.o").unlink()


class ShardCase(test_partitions.SplitCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(BUILT, self.dir / "build")

    def assert_shards_alike(self, *arguments, **options):
        self.run_whole(*arguments, **options)
        self.assertEqual(self.tasks("local")["shard"], 0)
        self.run_split(*arguments, **options)
        self.assertGreater(self.tasks()["shard"], 1)
        self.assert_same_as_local()
        self.assert_cleaned()

    def assert_prints_alike(self, *arguments, **options):
        whole = self.optmill(*arguments, **options)
        done = self.optmill(*arguments, *SPLIT, "--memory=32M", "--info-output-file=times",
                            env={**os.environ, **FINE}, **options)
        self.assertIn("reduce.shard", (self.dir / "times").read_text())
        (self.dir / "times").unlink()
        self.assertEqual(done.stdout, whole.stdout)
        self.assertIn(whole.stderr, done.stderr)
        self.assert_cleaned()
        return done.stdout


class Reports(ShardCase):
    def test_beside_remarks_that_are_split(self):
        self.assert_shards_alike("build", ALL_FORMATS, "--third-party=src/2.c", "--llvm-compatible")
        self.assertGreater(self.tasks()["cells"], 3)
        self.assertIn("have no location anywhere", json.dumps(self.report()["findings"]))

    def test_a_small_report_of_objects_alone(self):
        self.assert_shards_alike("build/0.o", "build/some.a", "build/all.so", ALL_FORMATS)
        self.assertEqual(self.tasks()["cells"], 0)

    def test_remarks_from_another_compile_are_noticed(self):
        source = self.dir / "build/src/1.c"
        source.write_text(source.read_text() + "long added(long a) { return sink(a) + 1; }\n")
        tool("clang-22", "-O2", "-g", "-w", "-c", "src/1.c", cwd=self.dir / "build")
        self.assert_shards_alike("build", "--format=json")
        self.assertIn("has code in the object", json.dumps(self.report()["findings"]))

    def test_objects_of_every_kind(self):
        build_matrix()
        self.assert_shards_alike(MATRIX, "--format=json", status=None)

    def test_snapshots_of_every_version(self):
        self.optmill("analyze", "build/0.o", "build/some.a", "build/all.so", "-o", "first")
        self.assert_shards_alike("first", "--format=json")
        self.assertEqual((self.dir / "out/results.optmill").read_bytes(),
                         (self.dir / "first/results.optmill").read_bytes())
        self.assert_shards_alike("first", *sorted(DATA.glob("snapshots/*.optmill")),
                                 "--format=json", status=None)

    def test_a_second_night_is_found_in_the_cache(self):
        self.run_whole("build")
        for _ in range(2):
            self.run_split("build", "--cache=cache")
            self.assert_same_as_local()
        for kind in "deal", "shard", "cells":
            self.assertEqual((self.tasks(cached=False)[kind], kind in self.tasks()), (0, True))


class Listings(ShardCase):
    def test_locstats(self):
        for paths in ["build"], ["build/all.so"]:
            report = json.loads(self.assert_prints_alike("locstats", "--json", *paths))
            self.assertGreater(report["locations"]["variables"]["processed"], 2000)

    def test_every_table_in_any_order_and_format(self):
        self.assert_prints_alike("query", "build", "--list-tables")
        for flags, lines in (
                (["--table=location_variables", "--format=csv"], range(1030, 2000)),
                (["--table=location_variables", "--format=csv", "--limit=1025"], [1026]),
                (["--table=location_variables", "--sort=line", "--limit=9"], [10]),
                (["--table=location_variables", "--function=^f2", "--limit=0"], [0]),
                (["--table=probe_trees", "--format=csv"], range(800, 3000)),
                (["--table=probe_duplicates", "--format=jsonl"], range(200, 3000)),
                (["--table=probe_functions"], range(270, 300)),
                (["--table=location_functions", "--path=third_party"], range(40, 60)),
                (["--table=location_unit_functions", "--format=jsonl", "--sort=function"],
                 range(270, 400))):
            with self.subTest(flags):
                listing = self.assert_prints_alike("query", "build", *flags)
                self.assertIn(len(listing.splitlines()), lines)
        self.assert_prints_alike("query", "build", "--table=location_variables", "--pass=gvn",
                                 status=2)


class Faults(ShardCase):
    def attempts(self, *kinds):
        """The place of each kind's first task among all, from 1."""
        tasks = sorted((json.loads(line) for stream in self.dir.glob("out/run/worker-*")
                        for line in stream.read_text().splitlines()), key=lambda t: t["start_us"])
        return [1 + [task["kind"] for task in tasks].index(kind) for kind in kinds]

    def test_a_worker_is_killed_in_any_stage(self):
        self.assert_shards_alike("build")
        # The functions are merged first, and the remarks after the locations.
        deal, after_shards, cells = self.attempts("deal", "survey", "cells")
        for attempt in deal, after_shards - 1, cells:
            with self.subTest(attempt):
                self.run_split("build", env={**with_faults(), "WORK_FAULT": "once",
                                             "WORK_FAULT_FROM": str(attempt)})
                (self.dir / "died").unlink()
                self.assertEqual(self.summary()["retries"], 1)
                self.assert_same_as_local()
                self.assert_cleaned()

    def test_workers_without_the_work_folder(self):
        self.run_whole("build")
        run = self.coordinator("build", "--work-dir=work", "--min-workers=2",
                               env={**os.environ, **FINE})
        workers = [self.worker("--name=far"), self.worker("--name=farther")]
        for process in run, *workers:
            process.finish()
        self.assertTrue(self.tasks()["shard"] and self.tasks()["cells"])
        self.assert_same_as_local()
        self.assert_cleaned()
