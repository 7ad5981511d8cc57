"""Counters and timers, as text and as JSON, and that one compile counts once."""
import json
import random
import re
import shutil
import subprocess
from collections import Counter

from support import SHARED, Case, needs_shared, scratch_folder

RULE = "===" + "-" * 73 + "==="
TITLES = {"user": "---User Time---", "sys": "--System Time--", "both": "--User+System--",
          "wall": "---Wall Time---", "mem": "---Mem---", "instr": "---Instr---"}
PASSES = "Pass execution timing report"


def banner(title):
    return f"{RULE}\n{title.center(80).rstrip()}\n{RULE}\n"


def timer_table(title, rows, columns=("user", "sys", "both", "wall")):
    """`rows` are (name, value): every time column holds the value, and others 1000 times it."""
    def line(name, value):
        return "".join(f"  {round(value * 1000):9d}" if column in ("mem", "instr") else
                       f"  {value:7.4f} ({100 * value / total:5.1f}%)"
                       for column in columns) + f"  {name}\n"

    total = sum(value for _, value in rows)
    return (banner(title) + f"  Total Execution Time: {total:.4f} seconds ({total:.4f} wall clock)"
            + "\n\n" + "".join("   " + TITLES[column] for column in columns) + "  --- Name ---\n"
            + "".join(line(*row) for row in sorted(rows, key=lambda row: -row[1]))
            + line("Total", total) + "\n")


def counter_table(*rows):
    return (banner("... Statistics Collected ...") + "\n"
            + "".join(f"{value:3} {component:12} - {text}\n" for value, component, text in rows)
            + "\n")


def json_pairs(path):
    return json.loads(path.read_text(), object_pairs_hook=list)


class StatsCase(Case):
    def summary(self, *paths, **options):
        return self.analyze(*paths, "--format", "json", **options)["compile"]

    def timers(self, path, **options):
        return {(row["group"], row["timer"]): row
                for row in self.query(path, "--table", "timers", **options)}

    def walls(self, path, **options):
        return {name: row["wall_us"] for (_, name), row in self.timers(path, **options).items()}

    def counters(self, path):
        return {row["counter"]: row for row in self.query(path, "--table", "counters")}


class OneCompileCountsOnce(StatsCase):
    @classmethod
    def setUpClass(cls):
        cls.build = scratch_folder(cls.addClassCleanup)
        for name, size in (("small", 1), ("large", 30)):
            (cls.build / f"{name}.c").write_text("#include <stddef.h>\n" + "".join(
                f"int f{i}(int *a, int n) {{ int s = 0; while (n--) s += a[n] * {i}; return s; }}\n"
                for i in range(size)))
            with open(cls.build / f"{name}.time.txt", "w") as errors:
                subprocess.run(["clang-22", "-O2", "-ftime-report", "-ftime-trace",
                                "-save-stats=obj", "-Xclang", "-print-stats", "-c", f"{name}.c"],
                               cwd=cls.build, stderr=errors, check=True)

    def copy(self, folder, *patterns):
        for pattern in patterns:
            for path in self.build.glob(pattern):
                self.write(f"{folder}/{path.name}", path.read_bytes())

    def json_sums(self):
        sums = Counter()
        for path in self.build.glob("*.stats"):
            for key, value in json_pairs(path):
                sums[key] += value
        return sums

    def check_export(self):
        exported = json_pairs(self.dir / "out/llvm-stats.json")
        expected = self.json_sums()
        self.assertEqual(sorted(key for key, _ in exported), sorted(expected))
        for key, value in exported:
            self.assertAlmostEqual(value, max(expected[key], 0), delta=1e-7, msg=key)

    def test_text_json_and_trace(self):
        self.copy("traces", "*.json")
        traced = self.summary("traces")
        passes = self.query("out", "--table", "passes")
        summary = self.summary(self.build)
        self.assertEqual((summary["compiles"], summary["total_us"]), (2, traced["total_us"]))
        self.assertEqual(self.query("out", "--table", "passes"), passes)
        self.check_export()

    def test_one_log_for_all_and_statistics_in_another_folder(self):
        self.copy("in/objects", "*.json")
        self.copy("in", "*.stats")
        self.write("in/build.log", "".join(f"[1/2] cc {path.name}\n{path.read_text()}"
                                           for path in self.build.glob("*.time.txt")))
        summary = self.summary("in")
        self.assertEqual((summary["compiles"], summary["total_us"]), (2, summary["traced_us"]))
        self.check_export()

    def test_timers_stand_in_for_a_missing_trace(self):
        self.copy("in", "*.stats", "*.txt")
        summary, sums = self.summary("in"), self.json_sums()
        self.assertEqual((summary["compiles"], summary["traces"]), (2, 0))
        for key, timers in (("frontend_us", ["frontend", "irgen"]), ("codegen_us", ["codegen"]),
                            ("optimizer_us", ["optimizer"])):
            expected = sum(sums[f"time.clang.{name}.wall"] for name in timers)
            self.assertAlmostEqual(summary[key], expected * 1e6, delta=2)
        passes = {row["pass"]: row["self_us"] for row in self.query("out", "--table", "passes")}
        self.assertAlmostEqual(sum(passes.values()), 1e6 * sum(
            value for key, value in sums.items() if re.match(r"time\.pass\..*\.wall$", key)),
            delta=300)
        self.copy("in", "large.json")
        summary = self.summary("in")
        self.assertEqual((summary["compiles"], summary["traces"]), (2, 1))

    def test_the_export_has_llvms_layout_and_reads_back(self):
        self.summary(self.build)
        text = (self.dir / "out/llvm-stats.json").read_text()
        self.assertRegex(text, r'\A\{\n(\t"[^"\n]+": (\d+|\d\.\d{16}e[-+]\d\d),?\n)+\}\n\Z')
        self.write("again/merged.json", text)
        self.assertEqual(self.walls("again"), self.walls("out"))


class Tables(StatsCase):
    def test_every_column_set(self):
        for columns in (["wall"], ["sys", "both", "wall"], ["user", "both", "wall"], list(TITLES),
                        ["user", "sys", "both", "wall", "mem"], ["wall", "instr"]):
            rows = [("Slow #12", 120.5), ("Slow", 1), ("DAG 2", 2)]
            self.write("a.txt", timer_table(PASSES, rows, columns))
            timers = self.timers("a.txt")
            self.assertEqual(set(timers), {("pass", "Slow"), ("pass", "DAG 2")})
            expected = {"wall_us": ("wall", 121500000), "user_us": ("user", 121500000),
                        "system_us": ("sys", 121500000), "memory_taken": ("mem", 121500),
                        "instructions": ("instr", 121500)}
            for key, (column, value) in expected.items():
                self.assertEqual(timers["pass", "Slow"].get(key, 0), value * (column in columns))

    def test_dashes_and_memory_below_zero(self):
        self.write("a.txt", banner("Miscellaneous Ungrouped Timers")
                   + "   ---User Time---   ---Wall Time---  ---Mem---  --- Name ---\n"
                   + "        -----         0.5000 (100.0%)      -4096  Frees\n"
                   + "        -----         0.5000 (100.0%)      -4096  Total\n")
        row = self.timers("a.txt")["misc", "Frees"]
        self.assertEqual((row["user_us"], row["wall_us"], row["memory_freed"]), (0, 500000, 4096))

    def test_overlapping_tables_are_never_added(self):
        self.write("a.txt", timer_table(PASSES, [("GVNPass", 2), ("ModuleInlinerWrapperPass", 3)])
                   + timer_table("Analysis execution timing report", [("LoopAnalysis", 1)])
                   + timer_table("Miscellaneous Ungrouped Timers", [("Code Generation Time", 6.5)])
                   + timer_table("Register Allocation", [("Evict", 1)])
                   + timer_table(PASSES, [("Greedy Register Allocator", 4)])
                   + timer_table("Clang front-end time report", [("Clang front-end timer", 8)]))
        self.summary("a.txt")
        self.assertEqual([row["time_us"] for row in self.query("out", "--table", "compile_phases")],
                         [1500000, 2000000, 4000000, 500000])
        self.assertEqual([row["pass"] for row in self.query("out", "--table", "passes")],
                         ["Greedy Register Allocator", "GVNPass"])
        self.assertEqual(self.query("out", "--table", "timer_groups")[2]["wall_us"], 6000000)

    def test_counters_combine_by_their_kind(self):
        self.write("in/a.stats", '{"x.NumA": 1, "x.NumA": 2, "x.MaxB": 9, "x.PercentC": 80}'
                   '{"x.NumA": 4, "x.MaxB": 3, "x.PercentC": 60}')
        self.write("in/b.stats", '{"x.NumA": 5, "x.MaxB": 7, "x.PercentC": 10,'
                   '"x.NumHuge": 18446744073709551615, "x.NumHuge": 1}')
        counters = self.counters("in")
        self.assertEqual({name: (row["total"], row["largest"], row["largest_file"])
                          for name, row in counters.items()},
                         {"NumA": (12, 7, "in/a.stats"), "MaxB": (9, 9, "in/a.stats"),
                          "PercentC": (50, 70, "in/a.stats"),
                          "NumHuge": (2**64 - 1, 2**64 - 1, "in/b.stats")})
        self.assertEqual([(row["file"], row["value"]) for row in
                          self.query("in", "--table", "counter_files") if row["counter"] == "NumA"],
                         [("in/a.stats", 7), ("in/b.stats", 5)])

    LOG = ("12 warnings - but no table\n" + "cc -c a.c\n" * 200
           + counter_table((174, "file-search", "The # of steps (all) - 100%"), (9, "gvn", "Loads"))
           + "5 file lookups, 5 file cache misses.\n"
           + timer_table(PASSES, [("First", 0.5), ("Second", 0.25)])
           .replace("First\n", "First\nnote\n")
           + timer_table("My Plugin", [("Own", 0.125)]))

    def check_log(self, text):
        self.write("in/build.log", text)
        self.assertEqual({key: row["wall_us"] for key, row in self.timers("in").items()},
                         {("pass", "First"): 500000, ("pass", "Second"): 250000,
                          ("My Plugin", "Own"): 125000})
        self.assertEqual({name: row["total"] for name, row in self.counters("in").items()},
                         {"The # of steps (all) - 100%": 174, "Loads": 9})

    def test_a_log_saved_in_other_ways(self):
        lines = self.LOG.splitlines(keepends=True)
        for text in (self.LOG, self.LOG.replace("\n", "\r\n"), self.LOG.replace("\n", "\n\n"),
                     "\ufeff" + self.LOG[self.LOG.index(RULE):].rstrip(),
                     "".join(line.lstrip(" ") for line in lines),
                     "".join("\t" + line.replace("\n", " \n") for line in lines),
                     "".join(f"01-02T03:04:{i % 60:02}Z {line}" for i, line in enumerate(lines)),
                     "x" * 700_000 + "\n" + self.LOG):
            with self.subTest(text[:40]):
                self.check_log(text)

    def test_json_inside_a_log(self):
        block = '{\n\t"time.clang.frontend.wall": 2.5e-01,\n\t"time.pass.a.b.wall": 1.0e-01\n}\n'
        self.write("in/stderr", block + "a.c:1: warning: x\n" + block + '{\n"some.key": 3\n}\n')
        self.assertEqual(self.walls("in"), {"frontend": 500000, "a.b": 200000})
        summary = self.summary("in")
        self.assertEqual((summary["compiles"], summary["counters"]["distinct"]), (2, 0))

    def test_a_torn_row_is_counted_and_not_guessed(self):
        first = timer_table(PASSES, [("A", 4), ("B", 3), ("C", 2), ("D", 1)])
        cut = first.index("  B\n") - 10
        second = timer_table("Register Allocation", [("E", 5)])
        self.write("a.txt", first[:cut] + second + first[cut:])
        report = self.analyze("a.txt", status=3)
        timers = report["compile"]["timers"]
        self.assertEqual((timers["torn_rows"], timers["stray_rows"]), (1, 2))
        self.assertEqual(report["problems"][0]["line"], 8)
        self.assertEqual(self.walls("a.txt", status=3), {"A": 4000000, "E": 5000000})

    def test_interleaved_writers_never_give_a_wrong_row(self):
        """A writer's buffer fills at any place after a table's header."""
        rng = random.Random(3)
        expected = {}
        for file in range(150):
            pieces = []
            for title, group in ((PASSES, "pass"), ("Register Allocation", "regalloc")):
                rows = [(f"Timer {group} {file} number {i} end", rng.randrange(1, 9999) / 1000)
                        for i in range(12)]
                expected.update({(group, name): round(value * 1e6) for name, value in rows})
                text = timer_table(title, rows)
                places = range(text.index("Name") + 9, len(text))
                cuts = [0, *sorted(rng.sample(places, 2)), len(text)]
                pieces.append([text[a:b] for a, b in zip(cuts, cuts[1:])])
            order = rng.sample([0, 1] * 3, 6)
            self.write(f"in/{file}.txt", "".join(pieces[writer].pop(0) for writer in order))
        found = {key: row["wall_us"] for key, row in self.timers("in", status=3).items()}
        self.assertGreater(len(found), len(expected) / 5)
        self.assertEqual(found.items() - expected.items(), set())

    def test_files_cut_short_keep_their_whole_rows(self):
        table = timer_table(PASSES, [("Kept", 2), ("Lost here", 1)])
        self.write("in/a.txt", table[:table.index(" here")])
        self.write("in/b.stats", '{\n\t"x.NumKept": 12,\n\t"x.NumLost": 34')
        self.write("in/c.stats", '{"x.NumKept": 1, "x.NumBad": "text", "x.NumKept": 2}')
        self.assertEqual(len(self.analyze("in", status=3)["problems"]), 3)
        self.assertEqual(dict(json_pairs(self.dir / "out/llvm-stats.json")),
                         {"x.NumKept": 15, "time.pass.Kept.wall": 2, "time.pass.Kept.user": 2,
                          "time.pass.Kept.sys": 2})

    def test_logs_without_tables(self):
        self.write("in/empty.stats", "{\n\n}\n")
        self.write("in/CMakeLists.txt", f"# {RULE}\n# A project\n# {RULE}\nproject(a)\n")
        self.write("in/bundle.stats", '{"assets": []}')
        self.write("in/off.txt", "Statistics are disabled.  Build with asserts\n")
        report = self.analyze("in")
        self.assertEqual([row["path"] for row in report["skipped"]], ["in/off.txt"])
        self.assertIn("LLVM_FORCE_ENABLE_STATS", report["skipped"][0]["reason"])


@needs_shared
class SharedStats(StatsCase):
    DATA = SHARED / "data/stats"

    def test_tables_and_rows(self):
        listed = {"time-report.txt": {14: (7, 309), 19: (7, 339), 22: (5, 342)},
                  "appended.txt": {14: (4, 200), 19: (6, 226), 22: (10, 688)},
                  "opt.txt": {14: (2, 102), 19: (3, 115), 22: (3, 123)},
                  "llc-mem.txt": {14: (5, 207), 19: (4, 224), 22: (4, 225)},
                  "appended-stderr.txt": {14: (10, 421)}, "opt-legacy.txt": {14: (2, 271)},
                  "with-stats.txt": {22: (4, 223)}, "per-pass-run.txt": {22: (5, 532)}}
        for name, versions in listed.items():
            for version, expected in versions.items():
                timers = self.summary(self.DATA / f"llvm-{version}" / name)["timers"]
                self.assertEqual((timers["tables"], timers["rows"]), expected, (name, version))

    def test_json_files(self):
        for path in [*self.DATA.glob("*/*.stats"), self.DATA / "llvm-22/time-report-json.txt"]:
            expected = Counter()
            for key, value in re.findall(r'\t"(.*)": ([^,\n]*)', path.read_text()):
                expected[key] += float(value)
            self.summary(path)
            exported = dict(json_pairs(self.dir / "out/llvm-stats.json")) if expected else {}
            self.assertLessEqual(set(exported), set(expected), path)
            for key, value in expected.items():
                self.assertAlmostEqual(exported.get(key, 0), value, delta=1e-7, msg=(path, key))

    def test_counter_tables(self):
        for name, count in (("14/print-stats", 5), ("22/print-stats", 1),
                            ("22/analyzer-print-stats", 12)):
            self.assertEqual(len(self.counters(self.DATA / f"llvm-{name}.txt")), count)

    def test_both_forms_of_one_compile(self):
        for name in ("analyzer.stats", "analyzer-print-stats.txt", "timers.stats",
                     "with-stats.txt"):
            shutil.copy(self.DATA / "llvm-22" / name, self.dir)
        summary = self.summary("analyzer.stats", "analyzer-print-stats.txt")
        self.assertEqual(summary["counters"]["distinct"], 12)
        self.assertEqual(self.summary("timers.stats", "with-stats.txt")["compiles"], 1)
        self.assertEqual(self.walls("out"), self.walls("timers.stats"))

    def test_interleaved(self):
        timers = self.summary(self.DATA / "llvm-22/interleaved.txt", status=3)["timers"]
        self.assertEqual((timers["tables"], timers["torn_rows"], timers["stray_rows"]), (16, 1, 98))

    def test_files_with_nothing_to_add(self):
        report = self.analyze(self.DATA / "other", self.DATA / "llvm-22/stats-disabled.txt")
        self.assertEqual([row["path"].rpartition("/")[2] for row in report["skipped"]],
                         ["stats-disabled.txt", "gcc-time-report.txt"])

    def test_cases(self):
        case = SHARED / "cases/remarks/stats-with-timers"
        self.assertEqual([row["total"] for row in self.counters(case).values()], [4])
        self.assertEqual(self.walls(case),
                         {"domtree": 750000, "X86 DAG->DAG Instruction Selection": 1000000})
        case = SHARED / "cases/remarks/timers-numbered"
        self.assertEqual(self.summary(case)["timers"]["tables"], 2)
        self.assertEqual({name: (row["wall_us"], row["user_us"], row["system_us"])
                          for (_, name), row in self.timers(case).items()},
                         {"Dominator Tree Construction": (1750000, 300000, 700000),
                          "DAG Combining 2": (125000, 100000, 0)})
