"""Flags, the configuration file, filters, query, and the stand-ins for opt-viewer and opt-stats."""
import csv
import io
import json
import shutil
import sys

import jsonschema

from remark_support import PEER_SCRIPTS, counts, real_build, remark
from support import OPTMILL, ROOT, Case, tool

MIXED = "".join([
    remark(line=1, hotness=10, function="_ZN2ns3fooEi", callee="_Z3barv"),
    remark(line=2, hotness=500, kind="Passed", name="Inlined", text="inlined"),
    remark(line=3, pass_="always-inline", file="lib/b.c"),
    remark(line=4, hotness=70, pass_="loop-vectorize", kind="Analysis", text="=1+1, \"no\""),
])


class WithRemarks(Case):
    def setUp(self):
        super().setUp()
        self.write("in/a.opt.yaml", MIXED)

    def lines(self, *arguments):
        return sorted(row["line"] for row in self.query("in", *arguments))


class Usage(WithRemarks):
    def test_mistakes_are_status_2_and_named(self):
        for words, cause in [
                ([], "a command is needed"), (["analyse"], 'no command "analyse"'),
                (["analyze"], "name a folder"), (["analyze", "in", "--nope"], "no option --nope"),
                (["analyze", "in", "-o"], "--output needs a value"),
                (["analyze", "in", "-jx"], "whole number"), (["analyze", "in", "-j0"], "-j"),
                (["analyze", "in", "--format=pdf"], 'not "pdf"'),
                (["query", "in", "--pass", "("], "not a regular expression"),
                (["query", "in", "--kind", "mised"], "matches none of"),
                (["query", "in", "--sort", "heat"], "hotness"),
                (["query", "in", "--table", "nope"], "--list-tables")]:
            with self.subTest(words):
                done = self.optmill(*words, status=2)
                self.assertIn(cause, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_help_fits_a_terminal(self):
        overview = self.optmill("--help").stdout
        for command in ("analyze", "query", "opt-stats", "opt-viewer"):
            self.assertIn(f"  {command} ", overview)
            text = self.optmill(command, "-h").stdout
            self.assertIn("--jobs N", text)
            self.assertLessEqual(max(map(len, (text + overview).splitlines())), 80)

    def test_formats_choose_the_files(self):
        self.optmill("analyze", "in", "--format", "text")
        found = {path.name for path in (self.dir / "optmill-report").iterdir()}
        self.assertEqual(found, {"report.txt", "results.optmill", "run", ".optmill-files"})

    def test_report_json_follows_its_schema(self):
        schema = json.loads((ROOT / "docs/schema/report.schema.json").read_text())
        self.write("bad.opt.yaml", "junk\n")
        for report in (self.analyze(real_build()), self.analyze("bad.opt.yaml", status=3)):
            jsonschema.validate(report, schema)
            self.assertEqual(set(report), set(schema["required"]))


class Config(WithRemarks):
    def test_it_sets_any_option_and_flags_win(self):
        self.write("c.yaml", "\ufeff# nightly\r\ninputs: [in]\r\nformat: [json, text]\r\n"
                   "output: there\r\nkind:\r\n  - missed\r\n  - passed\r\nstats: yes\r\n")
        self.assertIn("statistics", self.optmill("analyze", "--config", "c.yaml").stderr)
        self.assertEqual(counts(json.loads((self.dir / "there/report.json").read_text()))[0], 3)
        self.assertFalse((self.dir / "there/index.html").exists())
        self.assertEqual(counts(self.analyze("--kind=analysis", "--config=c.yaml"))[0], 1)

    def test_a_commands_own_section_wins_and_others_are_left_alone(self):
        self.write("c.yaml", "format: json\nlimit: 3\nquery:\n  format: csv\n  limit: 1\n")
        self.assertEqual(self.optmill("query", "in", "--config", "c.yaml").stdout.count("\n"), 2)
        self.assertEqual(counts(self.analyze("in", "--config", "c.yaml"))[0], 4)

    def test_mistakes_name_their_line(self):
        for text, message in [("jobs: 1\n\nsorce-dir: x\n", 'c.yaml:3: unknown key "sorce-dir"'),
                              ("jobs: 1\njobs: 2\n", "c.yaml:2: the key \"jobs\" is repeated"),
                              ("\njobs: many\n", "c.yaml:2: --jobs needs a whole number"),
                              ("query:\n  output: x\n", 'c.yaml:2: unknown key "output"'),
                              ("jobs: 1\npath: *.c\n", "c.yaml:2: "),
                              ("- a\n", "c.yaml:1: expected")]:
            with self.subTest(text):
                self.write("c.yaml", text)
                self.assertIn(message, self.optmill("analyze", "in", "--config", "c.yaml",
                                                    status=2).stderr)


class Query(WithRemarks):
    def test_filters(self):
        for flags, wanted in [
                (["--pass=inline"], [1, 2]), (["--pass=.*inline"], [1, 2, 3]),
                (["--pass=inline,loop-vectorize"], [1, 2, 4]), (["--exclude-pass=inline"], [3, 4]),
                (["--name=Inlined"], [2]), (["--exclude-name=TooCostly"], [2]),
                (["--kind=missed", "--kind=PASSED"], [1, 2, 3]),
                (["--exclude-kind=missed"], [2, 4]),
                (["--function=ns::foo"], [1]), (["--function=^_ZN2ns"], [1]),
                (["--exclude-function=ns::"], [2, 3, 4]), (["--path=^lib/"], [3]),
                (["--exclude-path=lib"], [1, 2, 4]), (["--text", r"bar\(\)"], [1]),
                (["--exclude-text=not inl"], [2, 4]), (["--min-hotness=70"], [2, 4]),
                (["--max-hotness=70"], [1, 3, 4]), (["--kind=missed", "--path=a.c"], [1])]:
            with self.subTest(flags):
                self.assertEqual(self.lines(*flags), wanted)

    def test_a_filter_does_not_reach_the_snapshot(self):
        report = self.analyze("in", "--kind=passed")
        self.assertEqual((counts(report)[2], report["remarks"]["filtered_out"]), (1, 3))
        self.assertEqual(len(self.query("out")), 4)

    def test_text_is_what_an_editor_can_follow(self):
        self.assertEqual(self.optmill("query", "in", "--sort=hotness", "--limit=1").stdout,
                         "a.c:2:3: Passed: inlined [inline/Inlined] in f (hotness 500)\n")

    def test_text_cannot_drive_a_terminal(self):
        self.write("b.opt.yaml", remark().replace("'not inlined'", r'"\e[2Jone\ntwo"'))
        self.assertIn(": \ufffd[2Jone two [", self.optmill("query", "b.opt.yaml").stdout)

    def test_a_formula_stays_text_in_csv(self):
        output = self.optmill("query", "in", "--format=csv", "--kind=analysis").stdout
        [row] = csv.DictReader(io.StringIO(output))
        self.assertEqual((row["message"], row["line"]), ("'=1+1, \"no\"", "4"))

    def test_every_listed_table_prints_its_rows(self):
        self.analyze(real_build())
        tables = [table for table in self.query("out", "--list-tables") if table["rows"]]
        self.assertGreater(len(tables), 10)
        for table in tables:
            self.assertEqual(len(self.query("out", "--table", table["name"])), table["rows"])


class StandIns(WithRemarks):
    def test_opt_stats_prints_the_scripts_table(self):
        for folder in (real_build(), self.dir / "in"):
            peer = tool(sys.executable, PEER_SCRIPTS / "opt-stats.py", "-n", "-j1", folder)
            self.assertEqual(self.optmill("opt-stats", "-nj1", folder).stdout,
                             peer[peer.index("Total number"):])

    def test_a_link_named_like_the_tool_runs_it(self):
        (self.dir / "opt-stats.py").symlink_to(OPTMILL)
        done = self.optmill("--no-prog", "--jobs=2", "in", program=self.dir / "opt-stats.py")
        self.assertRegex(done.stdout, r"^Total number of remarks +4\n")

    def test_opt_viewer_takes_every_flag_of_the_script(self):
        self.optmill("opt-viewer", "in", "--output-dir", "pages", "--jobs", "2", "--source-dir", "",
                     "--no-progress-indicator", "--max-hottest-remarks-on-index", "2",
                     "--no-highlight", "--demangler", "sed s/_ZN2ns3fooEi/renamed/",
                     "--filter", "inl")
        self.assertIn("renamed", (self.dir / "pages/index.html").read_text())
        self.assertEqual(counts(json.loads((self.dir / "pages/report.json").read_text()))[2], 3)
        self.optmill("opt-viewer", "-s", ".", "-n", "in")
        self.assertIn("ns::foo(int)", (self.dir / "html/index.html").read_text())

    def test_a_demangler_that_fails_is_named(self):
        for command in ("no-such-demangler", "false", "true"):
            done = self.optmill("opt-viewer", "in", "--demangler", command, status=2)
            self.assertIn(f'demangler "{command}"', done.stderr)

    def test_the_executable_works_alone(self):
        alone = shutil.copy(OPTMILL, self.dir / "elsewhere")
        self.optmill("analyze", "in", program=alone, env={"PATH": ""})
        self.assertIn("ns::foo", (self.dir / "optmill-report/index.html").read_text())
