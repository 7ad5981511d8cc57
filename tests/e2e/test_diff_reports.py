"""What `diff`, `analyze --baseline` and `history` write."""
import json
import shutil

import jsonschema

from browser import Browser
from diff_support import KERNELS_C, DiffCase, compile_tree, edit, line_of
from documents import Rendered, read_sarif
from support import ROOT, report_files, scratch_folder

MARKUP = "<img src=x>|*@all*"
NAME = f"src/{MARKUP}.c"
GOOD = edit(KERNELS_C, "note(twice(x));", "note(twice(x)); // </code><script>alert(1)</script>")
BAD = "\n\n" + edit(GOOD, "static int twice", "__attribute__((noinline)) static int twice")
WORSE = edit(BAD, "long *restrict out, const long *restrict step", "long *out, const long *step")
EVERYTHING = ("--format", "html,json,text,sarif,markdown", "--fail-on", f"size=0,reason={MARKUP}")


class Reports(DiffCase):
    @classmethod
    def setUpClass(cls):
        root = scratch_folder(cls.addClassCleanup)
        cls.good, cls.bad, cls.worse = (
            compile_tree(root / name, {NAME: text, "src/other.c": "int one(void) { return 1; }\n"})
            for name, text in (("good", GOOD), ("bad", BAD), ("worse", WORSE)))
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def test_every_format(self):
        report = self.gate(self.good, self.bad, *EVERYTHING, status=1)
        jsonschema.validate(report, json.loads((ROOT / "docs/schema/diff.schema.json").read_text()))
        self.assertIn("twice no longer inlined (3 places)", (self.dir / "out/diff.txt").read_text())

        loss, *others = read_sarif(self.dir / "out/diff.sarif")["results"]
        self.assertEqual((loss["ruleId"], loss["level"], len(loss["relatedLocations"])),
                         ("lost-optimization", "error", 2))
        self.assertEqual(loss["locations"][0]["physicalLocation"]["region"]["startLine"],
                         line_of(BAD, "note(twice(x))"))
        self.assertEqual({result["ruleId"] for result in others}, {"size"})

        comment = Rendered(self.dir / "out/diff.md")
        for words in "Failed: lost-optimization and size=0 fired", "three_calls", MARKUP:
            self.assertIn(words, comment.text)
        self.assertFalse(comment.tags & {"img", "em", "script", "a"})

        first = report_files(self.dir / "out")
        self.gate(self.good, self.bad, *EVERYTHING, "-j3", status=1)
        self.assertEqual(report_files(self.dir / "out"), first)

    def test_old_and_new_source_side_by_side(self):
        self.gate(self.good, self.bad, *EVERYTHING, status=1)
        browser = self.browser
        browser.load(self.dir / "out/index.html")
        self.assertIn(MARKUP, browser.texts(".banner.bad")[0])
        old, new = browser.find("#lost-1 .beside .old"), browser.find("#lost-1 .beside .new")
        self.assertEqual(old.location["y"], new.location["y"])
        self.assertEqual(browser.texts("#lost-1 .new .edited code")[0],
                         "__attribute__((noinline)) static int twice(int x)")
        line = line_of(GOOD, "note(twice(x))")
        self.assertEqual(browser.texts("#lost-1 .spot .here i"), [str(line), str(line + 2)])
        self.assertIn("<script>", browser.texts("#lost-1 .spot .here code")[0])
        self.assertEqual(browser.run("return document.querySelectorAll('img, script').length"), 0)
        self.assertEqual(browser.faults(), [])

    def test_todays_source_is_not_shown_as_the_old(self):
        shutil.copytree(self.good, self.dir / "old")
        self.diff("old", self.bad, "--source-dir", self.bad.parent)
        self.assertIn("pass --old-source-dir", (self.dir / "out/index.html").read_text())
        self.diff("old", self.bad, "--source-dir", self.bad.parent, "--old-source-dir",
                  self.good.parent)
        self.assertNotIn("not at hand", (self.dir / "out/index.html").read_text())

    def test_old_sources_go_before_an_absolute_path(self):
        self.analyze(self.build("tree", {"a.c": GOOD}, absolute=True), out="old")
        shutil.move(self.dir / "tree", self.dir / "kept")
        self.diff("old", self.build("tree", {"a.c": BAD}, absolute=True), "--old-source-dir=kept")
        self.assertIn("<code>static int twice", (self.dir / "out/index.html").read_text())

    def test_a_baseline_leads_the_report(self):
        self.analyze(self.good)
        self.optmill("diff", "out", self.bad, "-o", "out", status=2)
        done = self.optmill("analyze", self.bad, "-o", "out", "--baseline", "out",
                            "--fail-on", "lost-optimization", status=1)
        for text in done.stdout, (self.dir / "out/report.txt").read_text():
            self.assertTrue(text.startswith("Failed: lost-optimization fired"), text)
        report = json.loads((self.dir / "out/report.json").read_text())
        jsonschema.validate(report,
                            json.loads((ROOT / "docs/schema/report.schema.json").read_text()))
        self.assertEqual((report["baseline"]["verdict"], report["baseline"]["counts"]["lost"]),
                         ("fail", 3))
        self.browser.load(self.dir / "out/index.html")
        self.browser.settle()
        self.assertIn("twice no longer inlined", self.browser.texts("main .banner")[0])
        self.browser.find(".verdict a[href^='diff.html']").click()
        self.assertEqual(self.browser.texts("#lost-1 h3"), ["twice no longer inlined"])
        self.assertEqual(self.browser.faults(), [])
        self.assertIn("--baseline",
                      self.optmill("analyze", self.bad, "--fail-on", "size", status=2).stderr)

    def history(self, *builds, status=0):
        nights = [f"night{number}" for number in range(1, len(builds) + 1)]
        for night, build in zip(nights, builds):
            (self.dir / night).symlink_to(build)
        self.optmill("history", *nights, "-o", "out", "-j1", status=status)
        return json.loads((self.dir / "out/history.json").read_text())

    def test_history(self):
        history = self.history(self.good, self.good, self.bad, self.worse, self.bad)
        self.assertEqual([(loss["pass"], loss["first_night"], loss["regained"])
                          for loss in history["losses"]],
                         [("inline", "night3", None), ("licm", "night4", "night5")])
        self.assertEqual([night["outstanding"] for night in history["nights"]], [0, 0, 3, 4, 3])
        self.assertEqual(history["nights"][2]["size"],
                         self.diff(self.good, self.bad)["size"]["new"])

    def test_each_step_of_a_chart_leads_to_what_changed(self):
        self.history(self.good, self.bad, self.worse)
        browser = self.browser
        browser.load(self.dir / "out/index.html")
        self.assertIn("Code size", browser.texts("#s-trends h3"))
        widths = browser.run("return [...document.querySelectorAll('.trend')]"
                             ".map(chart => Math.round(chart.getBoundingClientRect().width))")
        self.assertEqual(len(set(widths)), 1, widths)
        browser.find(".trend a[href='step-1-2.html'] circle").click()
        self.assertEqual(browser.texts("#lost-1 h3"), ["twice no longer inlined"])
        browser.find("nav a[href='step-2-3.html']").click()
        self.assertIn("walk", browser.texts("#lost-1 h3")[0])
        self.assertEqual(browser.faults(), [])

    def test_a_night_without_inputs_hides_no_loss(self):
        shutil.copytree(self.good, self.dir / "broken", ignore=shutil.ignore_patterns("<*.yaml"))
        history = self.history(self.good, self.dir / "broken", self.bad, status=3)
        self.assertEqual([night["incomplete"] for night in history["nights"]], [False, True, False])
        self.assertEqual([(loss["callee"], loss["first_night"], loss["page"])
                          for loss in history["losses"]], [("twice", "night3", "step-2-3.html")])
        self.assertTrue((self.dir / "out/step-2-3.html").exists())
