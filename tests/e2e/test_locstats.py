"""What `locstats` prints and draws, and what `analyze` says about locations and code size."""
import re
from xml.etree import ElementTree

from dwarf_peer import LABELS, numbers, peer_numbers
from object_matrix import MATRIX, MatrixCase
from support import OPTMILL, report_files, tool

OBJECT = MATRIX / "elf/clang-dwarf5-c.o"
PROGRAM = MATRIX / "linked/clang-program"


def table(peer, group, ignore_entry_values):
    """llvm-locstats's table for llvm-dwarfdump's numbers."""
    found, available = peer["locations"][group], peer["availability"]
    buckets = found["buckets_without_entry_values" if ignore_entry_values else "buckets"]
    covered = found["covered_bytes"] - ignore_entry_values * found["entry_value_bytes"]
    thick, thin = " " + "=" * 49, " " + "-" * 49
    lines = [thick, " " * 12 + "Debug Location Statistics" + " " * 7, thick,
             "     cov%           samples         percentage(~)  ", thin,
             *(f"   {label:10}     {count:8}{' ' * 14}{100 * count // found['processed']:3}%"
               for label, count in zip(LABELS, buckets)),
             thick, f" -the number of debug variables processed: {found['processed']}",
             f" -PC ranges covered: {100 * covered // found['scope_bytes']}%"]
    if group == "variables":
        share = 100 * available["with_location"] // available["source_variables"]
        lines += [thin, f" -total availability: {share}%"]
    return "\n".join([*lines, thick, ""])


class Command(MatrixCase):
    def test_the_table_under_each_flag_with_one_dash_or_two(self):
        peer = peer_numbers(OBJECT)[str(OBJECT)]
        for group, flags in (("variables", []), ("locals", ["only-variables"]),
                             ("params", ["only-formal-parameters"])):
            for ignore, dashes in ((False, "--"), (True, "-")):
                words = [dashes + flag for flag in flags + ignore * ["ignore-debug-entry-values"]]
                self.assertEqual(self.optmill("locstats", *words, OBJECT).stdout,
                                 table(peer, group, ignore))

    def test_through_a_link_named_like_the_tool(self):
        (self.dir / "llvm-locstats").symlink_to(OPTMILL)
        self.assertEqual(self.optmill(OBJECT, program=self.dir / "llvm-locstats").stdout,
                         self.optmill("locstats", OBJECT).stdout)

    def test_exit_statuses(self):
        for words in (["--only-variables", "--only-formal-parameters", OBJECT], [], ["absent.o"],
                      ["--compare", OBJECT], ["--bogus", OBJECT], [MATRIX / "none/truncated.o"],
                      ["--draw-plot", "--plot-file", "absent/plot.svg", OBJECT]):
            done = self.optmill("locstats", *words, status=1)
            self.assertEqual(done.stdout, "")
            self.assertNotEqual(done.stderr, "")
        done = self.optmill("locstats", OBJECT, MATRIX / "none/truncated.o", status=3)
        self.assertIn("variables processed", done.stdout)
        done = self.optmill("locstats", MATRIX / "none/no-debug.o")
        self.assertEqual(done.stdout, "No scope bytes found.\n")
        self.assertIn("no debug information", done.stderr)

    def plotted(self, *words):
        self.assertNotIn("cov%", self.optmill("locstats", *words).stdout)
        texts = list(ElementTree.parse(self.dir / "locstats.svg").findall(".//{*}text"))
        return ([int(text.text) for text in texts if text.get("font-size") == "10"],
                [text.text for text in texts if "PC ranges" in text.text])

    def test_plots(self):
        odd = self.copy("elf/gcc-dwarf5-c.o", "<b> & \x01.o")
        first, second = (self.locstats(path)["locations"]["variables"] for path in (PROGRAM, odd))
        self.assertEqual(self.plotted("--draw-plot", PROGRAM)[0], first["buckets"])
        bars, legends = self.plotted("-compare", PROGRAM, odd.name)
        self.assertEqual(bars, first["buckets"] + second["buckets"])
        share = 100 * second["covered_bytes"] // second["scope_bytes"]
        self.assertRegex(legends[1], f"^<b> & .* {share}%$")

    def test_a_report_is_input_too(self):
        self.analyze(PROGRAM)
        self.assertEqual(numbers(self.locstats("out")), numbers(self.locstats(PROGRAM)))


class Report(MatrixCase):
    def rows(self, name):
        return self.query("out", "--table", name)

    def test_each_level_adds_up_and_is_worst_first(self):
        report = self.analyze(PROGRAM)
        self.assertEqual(numbers(report), numbers(self.locstats(PROGRAM)))
        total = report["locations"]["variables"]
        self.assertEqual([row["variables"] for row in self.rows("location_buckets")],
                         total["buckets"])
        for level in ("directories", "units", "unit_functions", "functions", "variables"):
            rows = self.rows("location_" + level)
            uncovered = [row["uncovered_bytes"] for row in rows]
            self.assertEqual(uncovered, sorted(uncovered, reverse=True), level)
            self.assertEqual(sum(uncovered), total["scope_bytes"] - total["covered_bytes"], level)
            self.assertEqual(sum(row["lost"] for row in rows), total["buckets"][0], level)

    def test_lost_variables_are_named_with_their_place(self):
        source = (MATRIX / "src/sum.c").read_text().split("\n")
        for path in ("linked/clang-program", "linked/gcc-dwarf4-program", "dwz/first-program",
                     "split/packed4-program", "foreign/macho-arm64-c.o"):
            self.analyze(path, cwd=MATRIX)
            lost = {(row["function"], row["variable"]): row
                    for row in self.rows("location_variables")}["scale", "never_set"]
            self.assertEqual((lost["file"], lost["lost"], lost["kind"]), ("src/sum.c", 2, "local"))
            self.assertIn("int never_set;", source[lost["line"] - 1])

    def test_code_sizes_are_the_symbols(self):
        self.analyze(PROGRAM)
        symbols = {name: int(size, 16) for size, name in re.findall(
            r"(?m)^\w+ (\w+) [tTW] (\S+)$", tool("llvm-nm-22", "-S", PROGRAM)) if int(size, 16)}
        self.assertEqual({row["function"]: row["size"] for row in self.rows("function_sizes")},
                         symbols)

    def test_the_report_is_the_same_for_any_number_of_workers_and_from_its_snapshot(self):
        inputs = ["elf", "linked", "archive", "dwz", "split"]
        self.analyze(*inputs, "-j1", out="one", cwd=MATRIX)
        report = self.analyze(*inputs, "-j3", out="three", cwd=MATRIX)
        self.assertEqual(report_files(self.dir / "one"), report_files(self.dir / "three"))
        again = self.analyze("three", out="again")
        self.assertEqual((numbers(again), again["skipped"]), (numbers(report), report["skipped"]))
