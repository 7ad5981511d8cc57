"""What `analyze` says of profiles, and how it joins them to objects and remarks."""
import re

from profile_support import CASES, KINDS, ProfileCase, llvm, real, runs
from support import report_files, tool

SOURCE = """\
int elsewhere(int);
static int square(int x)
{
    return elsewhere(x) * x;
}
int hot(int n)
{
    int sum = elsewhere(0);
    for (int i = 0; i < n; i++)
        sum += square(i);
    return elsewhere(sum);
}
int cold(int n) { return elsewhere(n); }
"""
PROFILE = """\
hot:2000:5
 2: 5 elsewhere:5
 3: 700
 3.2: 690
 5: 4 elsewhere:4
 4: square:600
  2: 600 elsewhere:600
"""


def totals(path):
    return sum(map(int, re.findall(r"^\S.*:(\d+):\d+$", path.read_text(), re.MULTILINE)))


class ReportCase(ProfileCase):
    def sheet(self, name, *keys):
        return [tuple(row[key] for key in keys) for row in self.query("out", "--table", name)]

    def compile(self, source, *flags):
        self.write("a.c", source)
        tool("clang-22", "-O2", "-g", *flags, "-c", "a.c", cwd=self.dir)


class Summaries(ReportCase):
    def test_kinds_are_kept_apart(self):
        inputs = [real(kind)[0] for kind in KINDS]
        report = self.analyze(*inputs, CASES / "ir.proftext", CASES / "frontend.proftext")
        functions = [int(re.search(r"Total functions: (\d+)", llvm(
            "show", "--sample", "--detailed-summary", path))[1]) for path in inputs]
        self.assertEqual(
            [(row["kind"], row["functions"], row["total"]) for row in report["profiles"]],
            [*zip(("line", "probe", "context-probe"), functions, map(totals, inputs)),
             ("front-end", 1, 5), ("ir", 1, 3)])

    def test_cutoffs_are_llvms(self):
        self.analyze(real("cs")[1])
        expected = re.findall(r"(\d+) blocks .* >= (\d+)",
                              llvm("show", "--sample", "--detailed-summary", real("cs")[1]))
        self.assertEqual(self.sheet("profile_cutoffs", "blocks", "smallest_count"),
                         [tuple(map(int, row)) for row in expected])

    def test_functions_own_their_inlined_copies(self):
        self.analyze(self.write("a.prof", PROFILE + "square:900:9\n 2: 9\n"))
        self.assertEqual(self.sheet("hot_functions", "function", "self", "total", "entries"),
                         [("square", 1500, 900, 609), ("hot", 1400, 2000, 5)])
        self.assertEqual(self.sheet("flame_line", "function", "depth", "samples"),
                         [("hot", 0, 2000), ("square", 1, 600), ("square", 0, 900)])

    def test_contexts_make_a_flame_graph(self):
        self.analyze(self.write("a.prof", (
            "[main:1 @ a:2 @ b]:50:1\n 1: 50\n[main:1 @ a]:10:1\n 1: 10\n"
            "[main:2 @ a]:5:1\n 1: 5\n[main:3 @ b]:70:1\n 1: 70\n")))
        self.assertEqual(self.sheet("flame_context_line", "function", "depth", "samples"),
                         [("main", 0, 135), ("b", 1, 70), ("a", 1, 65), ("b", 2, 50)])
        self.assertEqual(self.sheet("hot_contexts", "context", "samples")[:2],
                         [("main:3 @ b", 70), ("main:1 @ a:2 @ b", 50)])
        self.analyze(self.write("a.prof", "[_ZL4stepi.__uniq.12:1 @ _Z1fv.llvm.3]:1:1\n 1: 1\n"))
        self.assertEqual(self.sheet("hot_contexts", "context"), [("step:1 @ f()",)])

    def test_an_indexed_file_beside_its_raw_ones_does_not_count_twice(self):
        raws = runs("-fprofile-generate")
        llvm("merge", *raws, "-o", self.dir / "all.profdata")
        total = int(re.search(r"Total count: (\d+)", llvm("show", self.dir / "all.profdata"))[1])
        self.assertEqual(self.analyze(*raws, "all.profdata")["profiles"][0]["total"], total)

    def test_a_folder_is_searched_by_content(self):
        self.write("night/no-suffix", PROFILE)
        self.write("night/log.txt", "12:30:59\nstarted\na.c:12:3\n")
        self.write("night/default.prof", bytes(range(256)))
        report = self.analyze("night")
        self.assertEqual([row["total"] for row in report["profiles"]], [2000])

    def test_reports_do_not_depend_on_workers_or_on_a_snapshot(self):
        inputs = [*real("probe"), *real("cs"), CASES / "hashed.ext", CASES / "checksum-b.txt",
                  CASES / "checksum-a.txt", *runs("-fprofile-generate")]
        self.assertIn("checksum-a.txt: f: function hash mismatch",
                      self.optmill("analyze", "-j1", *inputs, "-o", "out").stderr)
        self.analyze("-j4", *inputs, out="again")
        self.analyze("out/results.optmill", out="loaded")
        self.assertEqual(report_files(self.dir / "again"), report_files(self.dir / "out"))
        self.assertEqual(report_files(self.dir / "loaded"), report_files(self.dir / "out"))

    def test_a_snapshot_keeps_the_samples_that_lost(self):
        first, second = CASES / "checksum-a.txt", CASES / "checksum-b.txt"
        self.analyze(first, second)
        self.assertEqual(self.merged("--sample", second, "out/results.optmill"),
                         "f:40:4\n 1: 40\n !CFGChecksum: 22\n")


class Joins(ReportCase):
    def hotness(self, *inputs):
        """Of the calls that were not inlined, by function and line."""
        return {(row["function"], row["line"]): row["hotness"] for row in self.query(*inputs)
                if row["name"] == "NoDefinition"}

    def test_samples_on_source_lines(self):
        self.compile(SOURCE)
        self.analyze("a.o", self.write("a.prof", PROFILE))
        self.assertEqual(self.sheet("hot_lines", "file", "line", "function", "samples"),
                         [("a.c", 9, "hot", 700), ("a.c", 4, "square", 600),
                          ("a.c", 10, "hot", 600), ("a.c", 8, "hot", 5), ("a.c", 11, "hot", 4)])

    def test_offsets_wrap_and_line_zero_is_no_line(self):
        self.compile("\n" * 39 + "int scan(int x) { return x; }\n")
        self.analyze("a.o", CASES / "line-zero.txt")
        self.assertEqual(self.sheet("hot_lines", "line", "samples"),
                         [(41, 100), (None, 20), (37, 10)])

    def test_hashed_names_are_recovered_from_objects(self):
        self.compile(SOURCE)
        llvm("merge", "--sample", "--use-md5", self.write("a.prof", PROFILE), "-o", self.dir / "b")
        self.analyze("a.o", "b")
        self.assertEqual(self.sheet("hot_functions", "function"), [("hot",), ("square",)])

    def test_remarks_get_estimated_hotness(self):
        self.compile(SOURCE, "-fsave-optimization-record")
        self.write("a.prof", PROFILE)
        expected = {("square", 4): 600, ("hot", 8): 5, ("hot", 11): 4, ("cold", 13): 0}
        self.assertEqual(self.hotness("a.opt.yaml", "a.o", "a.prof"), expected)
        # Without the object, the remark on the inlined call says where `hot` is declared.
        self.assertEqual(self.hotness("a.opt.yaml", "a.prof"), expected)
        self.analyze("a.opt.yaml", "a.o", "a.prof")
        self.assertIn("estimated", (self.dir / "out/report.txt").read_text())

    def test_an_instrumentation_profile_gives_each_function_its_hottest_count(self):
        self.compile(SOURCE, "-fsave-optimization-record")
        self.write("a.proftext", ":ir\nhot\n1\n2\n700\n5\na.c;square\n2\n1\n600\n")
        self.assertEqual(self.hotness("a.opt.yaml", "a.proftext"),
                         {("square", 4): 600, ("hot", 8): 700, ("hot", 11): 700, ("cold", 13): 0})

    def test_the_compilers_own_hotness_and_an_unrelated_profile_change_nothing(self):
        self.compile(SOURCE, "-fsave-optimization-record")
        self.assertEqual(self.hotness("a.opt.yaml", CASES / "named.txt"),
                         self.hotness("a.opt.yaml"))
        self.write("a.prof", PROFILE)
        self.compile(SOURCE, "-fsave-optimization-record", "-fprofile-sample-use=a.prof",
                     "-fdiagnostics-show-hotness")
        self.assertEqual(self.hotness("a.opt.yaml", "a.o", "a.prof"), self.hotness("a.opt.yaml"))

    def test_functions_that_are_gone(self):
        self.compile(SOURCE.replace("square", "renamed"))
        report = self.analyze("a.o", self.write("a.prof", PROFILE + "old:500:1\n 1: hot:100\n"))
        self.assertEqual(self.sheet("stale_functions", "function", "reason", "samples"),
                         [("square", "gone", 600), ("old", "gone", 500)])
        self.assertEqual(report["profiles"][0]["stale_percent"], 44)
        self.assertIsNone(self.analyze("a.prof")["profiles"][0]["stale_percent"])

    def test_changed_checksums_are_those_that_clang_discards(self):
        probes = "-fpseudo-probe-for-profiling"
        self.write("a.c", SOURCE)
        code = tool("clang-22", "-O2", probes, "-S", "-emit-llvm", "a.c", "-o", "-", cwd=self.dir)
        sums = {name: int(checksum) for checksum, name in re.findall(r'i64 (\d+), !"(\w+)"}', code)}
        self.write("a.prof", f"hot:300:1\n 1: 300\n !CFGChecksum: {sums['hot']}\n"
                             f"cold:100:1\n 1: 100\n !CFGChecksum: {sums['cold']}\n")
        self.compile(SOURCE, probes)
        self.assertEqual(self.analyze("a.o", "a.prof")["profiles"][0]["stale_percent"], 0)
        self.compile(SOURCE.replace("return elsewhere(n);", "return n ? elsewhere(n) : 0;"), probes)
        self.assertEqual(self.analyze("a.o", "a.prof")["profiles"][0]["stale_percent"], 25)
        self.assertEqual(self.sheet("stale_functions", "function", "reason"), [("cold", "changed")])
        said = tool("sh", "-c", f"clang-22 -O2 {probes} -fprofile-sample-use=a.prof -c a.c "
                    "-mllvm -report-profile-staleness 2>&1", cwd=self.dir)
        self.assertIn("(100/400) of samples are discarded", said)
