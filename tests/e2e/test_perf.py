"""perf.data as an input, held sample for sample against perf and llvm-symbolizer."""
import gzip
import json
import os
import re
import shutil
from collections import Counter
from pathlib import Path

from perf_support import (CHAIN, COUNTS, KERNEL, KERNEL_MARK, USER_MARK, Recording, code_segment,
                          needs_perf, offset_of, perf_samples)
from support import Case, report_files, scratch_folder, tool

LIBRARY = """
static inline unsigned turn(unsigned x) { return x << 5 | x >> 27; }
unsigned stir(unsigned x, int n) {
    for (int i = 0; i < n; i++)
        x = turn(x) * 31 + i;
    return x;
}
"""
PROGRAM = """#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
unsigned stir(unsigned x, int n);
static inline float square(float x) { return x * x; }
static inline float twice(float x) { return square(x) + square(x + 1); }
float values[1000];
__attribute__((noinline)) float cold(int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += values[i];
    return sum;
}
__attribute__((noinline)) float hot(int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) {
        sum += twice(values[i]);
        sum += values[i];
    }
    return sum;
}
int main(int count, char **words) {
    if (count > 1 && !fork())
        return stir(1, 9000000) && execl(words[0], words[0], NULL);
    for (int i = 0; i < 20000; i++)
        values[0] = hot(999 + count % 2) * 0 + cold(count);
    wait(NULL);
    return 0;
}
"""
RUST = """
#[inline(always)] fn step(x: u64, i: u64) -> u64 { x.rotate_left(5).wrapping_mul(31) ^ i }
fn main() { println!("{}", (0..std::hint::black_box(30_000_000u64)).fold(1, step)); }
"""


def build(folder, compiler="clang-22", *flags):
    folder.mkdir(exist_ok=True)
    (folder / "lib.c").write_text(LIBRARY)
    (folder / "app.c").write_text(PROGRAM)
    common = [compiler, "-O2", "-g", "-fno-omit-frame-pointer", "-fsave-optimization-record",
              "-Wl,--build-id", *flags]
    tool(*common, "-fPIC", "-shared", "lib.c", "-o", "libstir.so", cwd=folder)
    tool(*common, "app.c", "-L.", "-lstir", "-Wl,-rpath,$ORIGIN", "-o", "app", cwd=folder)
    return folder / "app"


class WithProgram(Case):
    @classmethod
    def setUpClass(cls):
        cls.app = build(scratch_folder(cls.addClassCleanup))

    def setUp(self):
        super().setUp()
        os.environ["PERF_BUILDID_DIR"] = str(self.dir / "cache")

    def rows(self, *inputs, table="perf_samples", **options):
        return self.query(*inputs, "--table", table, **options)

    def by_symbol(self, *inputs, **options):
        found = Counter()
        for row in self.rows(*inputs, **options):
            found[row["symbol"]] += row["samples"]
        return found


@needs_perf
class RealRecordings(WithProgram):
    def record(self, program, *flags, name="perf.data"):
        flags = flags if "-e" in flags else ("-e", "cpu-clock", *flags)
        if "-" in flags:
            tool("sh", "-c", '"$@" > ' + name, "-", "perf", "record", "-q", *flags, program, "x",
                 cwd=self.dir)
        else:
            tool("perf", "record", "-q", "-N", *flags, "-o", name, program, "x", cwd=self.dir)
        return self.dir / name

    def check(self, recording, folder):
        """Every sample in the folder's binaries has llvm-symbolizer's stack; all are counted."""
        theirs, ours, totals = Counter(), Counter(), Counter()
        samples = perf_samples(recording)
        for binary in {path for _, path, _ in samples if path.startswith(str(folder))}:
            offset, start = code_segment(binary)
            keys = [key for key in samples if key[1] == binary]
            answers = tool("llvm-symbolizer-22", "--inlines", "--no-demangle", "--obj", binary,
                           "--output-style=JSON",
                           input="".join(f"{key[2] - offset + start:#x}\n" for key in keys))
            for key, answer in zip(keys, map(json.loads, answers.splitlines())):
                stack = answer["Symbol"]
                places = [f"{Path(frame['FileName']).name}:{frame['Line']}" for frame in stack]
                if stack[0]["Line"]:
                    theirs[key[0], binary, stack[0]["FunctionName"], stack[-1]["FunctionName"],
                           ", ".join(places)] += samples[key]
        for row in self.rows(recording):
            totals[row["event"]] += row["samples"]
            if row["line"] and row["binary"].startswith(str(folder)):
                places = filter(None, [f"{Path(row['file']).name}:{row['line']}",
                                       row["inlined_at"]])
                ours[row["event"], row["binary"], row["function"], row["symbol"],
                     ", ".join(places)] += row["samples"]
        self.assertEqual(ours, theirs)
        self.assertTrue(any("," in key[-1] for key in ours))
        for (event, _, _), count in samples.items():
            totals[event] -= count
        self.assertEqual(set(totals.values()), {0})

    def test_layouts_of_the_file(self):
        for flags in (["-g"], ["-z"], ["-o", "-"], ["-z", "-o", "-"], ["--buildid-mmap"],
                      ["-e", "cpu-clock,task-clock", "-c", "300000"], ["-d", "--sample-cpu"]):
            with self.subTest(flags=flags):
                self.check(self.record(self.app, *flags), self.app.parent)

    def test_compilers_and_kinds_of_debug_information(self):
        for number, flags in enumerate((["gcc", "-gdwarf-4", "-no-pie"], ["gcc", "-gz", "-flto"],
                                        ["clang-22", "-gdwarf-4", "-fuse-ld=lld"],
                                        ["clang-22", "-gsplit-dwarf"])):
            with self.subTest(flags=flags):
                app = build(self.dir / str(number), *flags)
                self.check(self.record(app), app.parent)

    def test_a_folder_of_threads(self):
        self.check(self.record(self.app, "--threads"), self.app.parent)

    def test_rust(self):
        tool("rustc", "-O", "-g", self.write("r/main.rs", RUST), "-o", self.dir / "r/main")
        self.check(self.record(self.dir / "r/main"), self.dir / "r")

    def test_functions_are_those_of_perf_report_and_findings_have_their_share(self):
        recording = self.record(self.app, "-g")
        text = tool("perf", "report", "-i", recording, "--stdio", "-n", "--no-children",
                    "-g", "none", "--sort", "symbol")
        theirs = {name: int(count) for count, name in re.findall(r"% +(\d+) +\[\.\] (\w+)", text)}
        totals = {row["function"]: row["total"] for row in self.rows(recording,
                                                                     table="hot_functions")}
        self.assertEqual([totals["hot"], totals["stir"]], [theirs["hot"], theirs["stir"]])

        report = self.analyze(self.app.parent, recording)
        first = next(finding for finding in report["findings"] if finding["area"] == "speed")
        self.assertEqual((first["cause"], first["line"]), ("loop-float-order", 16))
        # The whole loop, and not just its first line.
        self.assertGreater(first["hotness"], 0.9 * theirs["hot"])
        self.assertAlmostEqual(first["time_share"],
                               100 * first["hotness"] / report["profiles"][0]["total"], delta=0.011)
        self.assertIn("% of the run's time", (self.dir / "out/report.txt").read_text())

        self.analyze("out", "--source-dir", self.app.parent, out="again")
        self.assertEqual(json.loads((self.dir / "again/report.json").read_text()), report)
        self.analyze(self.app.parent, recording, "-j1", out="one")
        self.assertEqual(report_files(self.dir / "one"), report_files(self.dir / "out"))

    def test_clang_takes_the_sample_profile(self):
        recording = self.record(self.app)
        self.optmill("profdata", "merge", "--sample", recording, "-o", "app.prof")
        shown = tool("llvm-profdata-22", "show", "--sample", "--function=hot",
                     self.dir / "app.prof")
        self.assertIn(f"Function: hot: {self.by_symbol(recording)['hot']},", shown)
        self.assertRegex(shown, r"3: inlined callee: twice")
        tool("clang-22", "-O2", "-g", "-fprofile-sample-use=app.prof", "-Werror", "-c",
             "-fsave-optimization-record", self.app.with_suffix(".c"), cwd=self.dir)
        self.assertRegex((self.dir / "app.opt.yaml").read_text(),
                         r"Name: +AppliedSamples\nDebugLoc: .*\s*Line: 1[678]")

    def test_a_rebuilt_binary_is_refused_until_the_recorded_one_is_found(self):
        app = build(self.dir / "b")
        recording = self.record(app)
        whole = self.by_symbol(recording)
        tool("perf", "--buildid-dir", self.dir / "elsewhere", "buildid-cache", "--add",
             shutil.copy(app, self.dir / "renamed"))
        app.unlink()
        build(self.dir / "b", "clang-22", "-O1", "-DOTHER", "-fno-inline")
        problems = self.analyze(recording, status=3)["problems"]
        self.assertTrue(any(f"{app} is another build" in row["message"] for row in problems))
        self.assertNotIn("hot", self.by_symbol(recording, status=3))
        self.assertEqual(self.by_symbol(recording, "renamed", status=None)["hot"], whole["hot"])
        os.environ["PERF_BUILDID_DIR"] = str(self.dir / "elsewhere")
        self.assertEqual(self.by_symbol(recording, status=None)["hot"], whole["hot"])

    def test_a_recording_cut_short_keeps_its_whole_records(self):
        content = self.record(self.app).read_bytes()
        end = sum(int.from_bytes(content[at:at + 8], "little") for at in (40, 48))
        counts = [sum(self.by_symbol(self.write("cut", content[:size]), status=3).values())
                  for size in (end * 2 // 3, end + 1)]
        self.assertLess(0, counts[0])
        self.assertLess(counts[0], counts[1])
        self.assertEqual(counts[1], sum(self.by_symbol("perf.data").values()))
        self.assertRegex(self.optmill("analyze", "cut", status=3).stderr, "cut: offset .*cut short")


class WrittenRecordings(WithProgram):
    def setUp(self):
        super().setUp()
        self.at = {name: 0x10000 + offset_of(self.app, name) for name in ("hot", "cold", "main")}

    def save(self, recording, name="run/perf.data"):
        return self.write(name, recording.as_pipe())

    def test_mappings_hold_by_time_and_process_in_either_byte_order(self):
        for order in "<>":
            recording = Recording(order=order)
            recording.sample(self.at["hot"], time=5)  # stands before its mapping
            recording.map(self.app, time=2)
            recording.sample(self.at["hot"], time=1)
            recording.fork(2, 1, time=6)
            recording.map("//anon", time=7)  # the parent runs another program
            recording.sample(self.at["cold"], pid=2)
            recording.sample(self.at["cold"], pid=1)
            recording.sample(self.at["cold"], pid=3)
            recording.sample(self.at["cold"], mode=KERNEL)
            self.assertEqual(self.by_symbol(self.save(recording).parent),
                             {"hot": 1, "cold": 1, "[unknown]": 3, "[kernel]": 1})

    def test_periods_weigh_and_time_leads_the_events(self):
        recording = Recording(events=[(1, 2), (0, 0)])
        recording.map(self.app)
        for _ in range(9):
            recording.sample(self.at["main"])
        for name, period in [("hot", 900), *[("cold", 10)] * 3, ("cold", 70)]:
            recording.sample(self.at[name], period=period, event=1)
        path = self.write("packed.gz", gzip.compress(recording.as_pipe()))
        self.assertEqual([(row["kind"], row["total"]) for row in self.analyze(path)["profiles"]],
                         [("perf cycles", 5), ("perf page-faults", 9)])
        self.assertEqual([(row["symbol"], row["samples"], row["period"])
                          for row in self.rows(path)],
                         [("hot", 1, 900), ("cold", 4, 100), ("main", 9, 9)])
        self.assertEqual([(row["function"], row["share"])
                          for row in self.rows(path, table="hot_functions")],
                         [("hot", 90), ("cold", 10), ("main", 100)])

    def test_a_group_counts_what_each_event_has_gained(self):
        recording = Recording(events=[(1, 0), (1, 2)], fields=COUNTS, read_format=12)
        recording.map(self.app)
        recording.sample(self.at["hot"], rest=[2, 50, 100, 7, 101])
        recording.sample(self.at["cold"], rest=[2, 80, 100, 7, 101])
        self.assertEqual([(row["event"], row["symbol"], row["period"])
                          for row in self.rows(self.save(recording))],
                         [("cpu-clock", "hot", 50), ("cpu-clock", "cold", 30),
                          ("page-faults", "hot", 7)])

    def test_call_chains_make_the_flame_graph(self):
        recording = Recording(fields=CHAIN)
        recording.map(self.app)
        for _ in range(2):
            recording.sample(self.at["hot"], rest=[3, USER_MARK, self.at["hot"],
                                                   self.at["main"] + 1])
        recording.sample(2**63, mode=KERNEL, rest=[6, KERNEL_MARK, 2**63, 2**63 + 9, USER_MARK,
                                                   self.at["cold"], self.at["main"] + 1])
        self.assertEqual([tuple(row.values()) for row in self.rows(self.save(recording),
                                                                   table="flame_perf")],
                         [("main", 0, 3), ("hot", 1, 2), ("cold", 1, 1), ("[kernel]", 2, 1)])

    def test_without_lines_findings_are_ranked_but_claim_no_share(self):
        tool("strip", "-g", self.app, "-o", self.dir / "bare")
        recording = Recording()
        recording.map(self.dir / "bare")
        recording.sample(self.at["cold"])
        first = self.analyze(self.save(recording), *self.app.parent.glob("*.yaml"))["findings"][0]
        self.assertEqual((first["function"], first["hotness"]), ("cold", 1))
        self.assertNotIn("time_share", first)

    def test_what_cannot_be_read_is_named(self):
        recording = Recording()
        recording.map(self.dir / "gone")
        recording.sample(0x10001)
        self.assertIn("gone is not among the inputs",
                      self.analyze(self.save(recording))["skipped"][0]["reason"])
        shutil.copy(self.app, self.dir / "gone")
        os.utime(self.dir / "run/perf.data", (1, 1))
        self.assertIn("has changed since", self.optmill("analyze", "run", status=3).stderr)
        for content, cause in ((b"", "cut short"),
                               (b"PERFFILE" + bytes(99), "not a perf recording"),
                               (Recording().as_pipe() + bytes(8), "smaller than its header")):
            self.write("bad/perf.data", content)
            self.assertIn(cause, self.optmill("analyze", "bad", status=(2, 3)).stderr)

    def test_the_recording_before_is_read_only_if_named(self):
        recording = Recording()
        recording.sample(1)
        paths = [self.save(recording, name) for name in ("run/perf.data", "run/perf.data.old")]
        self.assertEqual(self.by_symbol("run"), {"[unknown]": 1})
        self.assertEqual(self.by_symbol(*paths), {"[unknown]": 2})
