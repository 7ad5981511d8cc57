"""Tables whose rows stay in the work folder give the results of those that are held."""
import json
import os
import random
import shutil
import unittest

import test_diff_large
import test_partitions
from profile_support import guid, llvm, llvm_text
from site_support import remark
from support import OPTMILL, scratch_folder, tool
from test_faults import CAN_MOUNT
from test_partitions import ALL_FORMATS, FINE, SPLIT
from test_sample_merge import TWINS

HEADER = """#pragma once
#include <vector>
long sink(long);
template <int N> struct Deep { static long of(long x) { return Deep<N - 1>::of(x) + sink(N); } };
template <> struct Deep<0> { static long of(long x) { return x; } };
static inline long twice(long x) {
    return sink(x) * 2;
}
"""
FUNCTION = """extern "C" long f{file}_{at}(std::vector<long> &all) {{
    long sum = twice({at});
    for (long one : all)
        sum += Deep<{depth}>::of(one) * STEP;
    return sum;
}}
"""
FILES, FUNCTIONS = 4, 30


def compile_night(folder, level):
    """Objects with their remarks, traces, counters and timers."""
    (folder / "inc").mkdir(parents=True)
    (folder / "inc/deep.h").write_text(HEADER)
    for file in range(FILES):
        spelling = "inc/deep.h" if file % 2 else "inc/../inc/deep.h"
        (folder / f"{file}.cc").write_text(f'#include "{spelling}"\n' + "".join(
            FUNCTION.format(file=file, at=at, depth=(at + file) % 5) for at in range(FUNCTIONS)))
        tool("sh", "-c", f"clang++-22 -O{level} -DSTEP={level} -g -c {file}.cc -ftime-trace "
             "-ftime-trace-granularity=20 -foptimization-record-passes='inline|prologepilog' "
             f"-ftime-report -save-stats 2> {file}.time.txt", cwd=folder)
    pick = random.Random(level)
    (folder / "run.prof").write_text("".join(
        f"f{file}_{at}:900:{at}\n 2: {pick.randrange(400)}\n 3: {pick.randrange(3) * 99}\n"
        f" 1: _ZL5twicel:{at}\n  1: {at}\n"
        for file in range(FILES + 1) for at in range(FUNCTIONS)))


def setUpModule():
    global NIGHTS
    NIGHTS = scratch_folder(unittest.addModuleCleanup)
    for level in 1, 2:
        compile_night(NIGHTS / f"night{level}", level)


def counters(functions, seed=0):
    """An instrumentation profile in text. Some of its functions are static, and share a name."""
    pick = random.Random(seed)
    names = [f"d{at % 7}.c;init{at // 7}" if at % 3 else f"run{at}" for at in range(functions)]
    return ":ir\n" + "".join(
        f"{name}\n{at}\n{1 + at % 3}\n" + f"{pick.randrange(5000)}\n" * (1 + at % 3) +
        (f"1\n0\n1\n2\nrun0:{at}\n{names[at - 1]}:7\n" if at % 50 == 7 else "") + "\n"
        for at, name in enumerate(names))


class StoredCase(test_partitions.SplitCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(NIGHTS / "night2", self.dir / "build")

    def assert_stored_alike(self, *arguments, **options):
        whole = self.optmill("analyze", *arguments, "-o", "local", "--memory=1T",
                             "--work-dir=unused", env={**os.environ, **FINE}, **options)
        self.assertFalse((self.dir / "unused").exists())
        shutil.rmtree(self.dir / "work", ignore_errors=True)
        stored = self.run_split(*arguments, **options)
        self.assertEqual(stored.stderr, whole.stderr)
        self.assert_same_as_local()
        self.assert_cleaned()
        return stored

    def inputs(self, *patterns):
        return [path for pattern in patterns for path in sorted(self.dir.glob(f"build/{pattern}"))]


class Reports(StoredCase):
    def test_each_kind_alone(self):
        for patterns in ["*.json"], ["*.stats", "*.txt"], ["*.o"], ["*.prof"]:
            with self.subTest(patterns):
                self.assert_stored_alike(*self.inputs(*patterns), ALL_FORMATS)

    def test_all_beside_remarks_that_are_split(self):
        self.write("build/run.proftext", counters(300))
        self.assert_stored_alike("build", ALL_FORMATS)
        self.assertGreater(min(self.tasks()["merge"], self.tasks()["cells"]), 2)
        self.assertEqual(self.report()["triage"]["ranked_by"], "profile")
        headers = [row["header"] for row in self.query("out", "--table=headers")]
        self.assertEqual(sum(header.endswith("deep.h") for header in headers), 1)

    def test_functions_without_remarks_in_a_source_that_is_too_short(self):
        self.write("build/1.cc", "// cut short\n")
        self.write("one.opt.yaml", "".join(remark("1.cc", 9 + at, f"g{at}") for at in range(400)))
        self.assert_stored_alike("one.opt.yaml", *self.inputs("*.o", "*.json"),
                                 "--source-dir=build")

    def test_a_snapshot_that_holds_its_inputs_twice(self):
        self.optmill("analyze", "build", "-o", "first")
        self.assert_stored_alike("first", *self.inputs("*.json", "*.stats"), "--format=json")

    def test_a_profile_of_hashes_gets_its_names_and_lines_from_the_objects(self):
        llvm("merge", "--sample", "--extbinary", "--use-md5", "build/run.prof", "-o", "hashed.prof",
             cwd=self.dir)
        self.assert_stored_alike("hashed.prof", *self.inputs("*.o", "0.opt.yaml"))
        lines = self.query("out", "--table=hot_lines", "--path=deep.h")
        self.assertEqual([(row["function"], row["line"], row["samples"]) for row in lines],
                         [("_ZL5twicel", 7, (FILES + 1) * sum(range(FUNCTIONS)))])
        gone = {row["function"] for row in self.query("out", "--table=stale_functions")}
        self.assertEqual(gone, {str(guid(f"f{FILES}_{at}")) for at in range(FUNCTIONS)})

    def test_every_table_in_a_query(self):
        self.optmill("analyze", "build", "-o", "first", "--format=json")
        for table in ("function_sizes", "templates", "include_chains", "compile_functions",
                      "pass_files", "timer_files", "hot_functions", "hot_lines"):
            with self.subTest(table):
                question = "query", "first", f"--table={table}", "--format=csv"
                listing = self.optmill(*question).stdout
                self.assertGreater(len(listing.splitlines()), 40)
                self.assertEqual(self.optmill(*question, *SPLIT, env={**os.environ, **FINE}).stdout,
                                 listing)
                self.assert_cleaned()

    @unittest.skipUnless(CAN_MOUNT, "this user may not mount a file system")
    def test_a_work_folder_that_fills_at_any_point(self):
        self.write("build/run.proftext", counters(300))
        self.run_whole("build")
        statuses = set()
        for room in range(100, 9000, 700):
            script = f"""mkdir -p work && mount -t tmpfs -o size={room}K none work
                "$0" analyze build -o out {" ".join(SPLIT)}"""
            done = self.optmill("-rm", "sh", "-c", script, OPTMILL, program="unshare",
                                status=(0, 2), env={**os.environ, **FINE})
            statuses.add(done.returncode)
            if done.returncode:
                self.assertIn("No space left on device (--work-dir)", done.stderr)
            else:
                self.assert_same_as_local()
        self.assertIn(2, statuses)


class Instrumentation(StoredCase):
    def test_profiles_of_several_parts_that_disagree(self):
        self.write("runs/0.proftext", counters(9000) + f"{TWINS[0]}\n1\n1\n5\n")
        self.write("runs/1.proftext", counters(2000, 1) + f"{TWINS[1]}\n1\n1\n7\n")
        self.write("runs/2.proftext", ":ir\n" + "".join(
            f"run{at}\n{at}\n2\n1\n1\n\n" for at in range(0, 60, 3)))
        self.write("runs/3.proftext", "main\n1\n1\n4\n")
        said = self.assert_stored_alike("runs", "--format=json,text").stderr
        self.assertIn("2.proftext: run0: counter mismatch", said)
        self.assertIn("has the same MD5 hash", said)

    def test_an_indexed_file_that_repeats_the_others_counts_once(self):
        paths = [self.write(f"runs/{run}.proftext", counters(9000, run)) for run in range(2)]
        self.optmill("analyze", "runs", "-o", "apart", "--format=json")
        llvm("merge", *paths, "-o", self.dir / "runs/all.profdata")
        self.assert_stored_alike("runs", "--format=json")
        self.assertEqual(self.report()["profiles"],
                         json.loads((self.dir / "apart/report.json").read_text())["profiles"])

    def test_a_large_indexed_file_is_read_in_pieces_or_not_at_all(self):
        self.write("many.proftext", counters(90000))
        large = self.dir / "large.profdata"
        llvm("merge", self.dir / "many.proftext", "-o", large)
        self.assertGreater(large.stat().st_size, 8 << 20)
        small = self.write("small.proftext", counters(30))
        merged = self.optmill("profdata", "merge", "--text", small, large, small, "-o", "-")
        self.assertEqual(merged.stdout, llvm_text(small, large, small))
        content = large.read_bytes()
        middle = content.index(b"run", len(content) // 2) - 16
        large.write_bytes(content[:middle] + b"\xff" * 8 + content[middle + 8:])
        merged = self.optmill("profdata", "merge", "--text", "--failure-mode=all", small, large,
                              "-o", "-", status=None)
        self.assertIn("large.profdata", merged.stderr)
        self.assertEqual(merged.stdout, llvm_text(small))


class Comparisons(test_diff_large.LargeCase):
    def test_every_figure_differs(self):
        for level in 1, 2:
            shutil.copytree(NIGHTS / f"night{level}", self.dir / f"night{level}")
            self.write(f"night{level}/run.proftext", counters(level * 9000, level))
        found = self.assert_abridged_alike(
            "diff", "night1", "night2", ALL_FORMATS, "--fail-on=size=1", "--fail-on=stack=1",
            "--suppress=function=f1_*,reason=known", stages=["shard"])
        self.assertGreater(len(found["size"]["changes"]), 60)
        self.assertEqual(len(found["overlap"]["changes"]), 2)
