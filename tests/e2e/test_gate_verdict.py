"""A verdict says what fired and what was let through, leads to the rows, and names the commits."""
import re
import shutil

from diff_support import DiffCase, decisions, edit
from nights_support import MIX, SUM, WHOLE, NightsCase, noinline, statuses
from site_support import SiteCase

SLOW = {**WHOLE, "mix.c": noinline(MIX)}
TWO_CALLERS = MIX + MIX[MIX.index("\nvoid"):].replace("mix(", "zip(")


class Rules(DiffCase):
    def setUp(self):
        super().setUp()
        self.old, self.new = self.build("old", MIX), self.build("new", noinline(MIX))

    def test_a_glob_that_matches_nothing_is_warned_of(self):
        for glob in "file=scr/*", "function=mx", "callee=clmap", "pass=inlien":
            report = self.diff(self.old, self.new, "--fail-on", f"lost-optimization,{glob}")
            self.assertEqual(report["rules"][0]["matches_nothing"], glob)
            self.assertRegex(self.printed.stderr, f"warning: .*{re.escape(glob)} matches nothing")
        self.diff(self.old, self.old, "--fail-on", "lost-optimization,file=src/*,callee=cl*")
        self.assertEqual(self.printed.stderr, "")

    def test_rules_on_the_command_line_say_what_they_replace(self):
        self.write("c.yaml", "# rules\nfail-on:\n  - lost-optimization\n")
        self.diff(self.old, self.new, "--config", "c.yaml", "--fail-on", "stack=4096")
        self.assertIn("--fail-on on the command line replaces the list at c.yaml:2",
                      self.printed.stderr)
        self.diff(self.old, self.new, "--config", "c.yaml", status=1)
        self.assertNotIn("replaces", self.printed.stderr)

    def test_names_in_any_case(self):
        self.write("c.yaml", "fail-on:\n  - rule: Lost-Optimization\n")
        for arguments in ["--config", "c.yaml"], ["--fail-on", "LOST-OPTIMIZATION"]:
            self.assertEqual(statuses(self.diff(self.old, self.new, *arguments, status=1)),
                             {"lost-optimization": "fired"})

    def test_suppressed_is_not_held(self):
        report = self.gate(self.old, self.new, "--fail-on", "stack", "--fail-on", "size",
                           "--suppress", "function=mix,reason=known")
        self.assertEqual(statuses(report), {"lost-optimization": "suppressed",
                                            "stack": "suppressed", "size": "held"})
        self.assertEqual([row["suppressed"] for row in report["stack"]["changes"]], ["known"])
        self.assertEqual([len(rule["suppressed"]) for rule in report["rules"]], [2, 1, 0])
        self.assertIn("would have fired, but is suppressed", self.printed.stdout)


class Links(SiteCase, DiffCase):
    def test_each_breach_leads_to_its_row(self):
        old, new = self.build("old", TWO_CALLERS), self.build("new", noinline(TWO_CALLERS))
        self.optmill("analyze", new, "--baseline", old, "-o", "out", "--fail-on",
                     "lost-optimization,pass=inline", "--fail-on", "stack", "--fail-on",
                     "coverage=0", "--suppress", "function=mix,reason=known", status=1)
        self.browser.load(self.dir / "out/index.html")
        self.assertEqual(self.texts(".verdict table .place")[0], "src/a.c:12")
        links = self.browser.run("""return [...document.querySelectorAll('.verdict li a')]
                                    .map(a => [a.hash, a.innerText])""")
        self.assertGreaterEqual(len(links), 4)
        for fragment, words in links:
            self.browser.load(self.dir / "out/diff.html", fragment)
            row, = self.texts(":target")
            if fragment.startswith("#stack"):
                self.assertRegex(row,
                                 r"mix.*suppressed: known" if "known" in words else "zip.*fired")
            elif fragment.startswith("#lost"):
                self.assertRegex(self.texts(":target .spot[open] summary")[0], r"(?s)zip.*fired")
            else:
                self.assertIn("Location coverage", row)


class Renames(DiffCase):
    def lost(self, before, now, *flags):
        return self.diff(self.build("old", before, *flags), self.build("new", now, *flags))

    def test_a_renamed_function_keeps_its_losses(self):
        for now in noinline(MIX), edit(noinline(MIX), "static int clamp", "\n\nstatic int clamp"):
            report = self.lost(MIX, now.replace("mix(", "blend_rows("))
            self.assertEqual([row[:2] for row in decisions(report)],
                             [("inline", "blend_rows"), ("loop-vectorize", "blend_rows")])
            self.assertEqual(report["renamed"], [{"old": "mix", "new": "blend_rows"}])
            self.assertIn("blend_rows", [row["name"] for row in report["stack"]["changes"]])

    def test_a_renamed_callee_with_decisions_of_its_own(self):
        text = ("void note(int);\nstatic void tell(int x)\n{\n    note(x);\n}\n"
                "void run(int x)\n{\n    tell(x);\n}\n")
        now = edit(text.replace("tell", "say"), "static", "__attribute__((noinline)) static")
        self.assertEqual(decisions(self.lost(text, now)), [("inline", "run", "say")])

    def test_doubt_is_no_match(self):
        loop = "void {}(int *a, int n)\n{{\n    for (int i = 0; i < n; i++)\n        {};\n}}\n"
        for before, now in [
                (loop.format("scale", "a[i] *= 3"), loop.format("chain", "a[i + 1] *= a[i]")),
                (TWO_CALLERS, noinline(TWO_CALLERS).replace("mix(", "a(").replace("zip(", "b("))]:
            report = self.lost(before, now)
            self.assertEqual((report["renamed"], decisions(report)), ([], []))

    def test_another_instance_of_a_template_is_another_function(self):
        text = ("int g(int);\ntemplate <class T> [[gnu::noinline]] T total(T *a, int n)\n{\n"
                "    T s = g(n);\n    for (int i = 0; i < n; i++)\n        s += a[i];\n"
                "    return s;\n}\ntemplate int total(int *, int);\n")
        report = self.lost({"src/a.cc": text},
                           {"src/a.cc": edit(text, "int total(int *", "float total(float *")})
        self.assertEqual((report["renamed"], decisions(report)), ([], []))


class Commits(NightsCase):
    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        self.first = self.commit(WHOLE, "Start")

    def test_a_cause_lists_the_commits_that_touched_its_function_or_callee(self):
        self.night(WHOLE)
        other = "\nint other(int x)\n{\n    return x;\n}\n"
        slow = "__attribute__((noinline))\n" + MIX
        self.commit({"mix.c": MIX + other, "sum.c": SUM + "\n"}, "Add another function")
        culprit = self.commit({**WHOLE, "mix.c": slow + other}, "Keep <b>clamp</b> for *profiles*")
        sources = {**WHOLE, "mix.c": slow.replace("+ b[i]", "- b[i]") + other}
        caller = self.commit(sources, "Subtract")
        # What is not committed moves the lines.
        report = self.night({**sources, "mix.c": "\n" * 9 + sources["mix.c"]}, 1)
        self.assertEqual([cause["commits"] for cause in report["causes"]["lost"]],
                         [[culprit, caller]] * 2)
        self.assertEqual((report["old_commit"], report["new_commit"]),
                         (self.first["id"], caller["id"]))
        for name in "report/diff.html", "report/diff.md", "history/step-1-2.html":
            text = (self.dir / "store" / name).read_text()
            self.assertIn(culprit["id"][:10], text)
            self.assertNotRegex(text, r"(?<!\\)<b>clamp")

    def test_a_file_from_an_earlier_night_has_the_commits_since_that_one(self):
        self.night(WHOLE)
        culprit = self.commit(SLOW, "Keep clamp")
        self.night(SLOW, 3, skip=["mix.c"])
        self.commit(SLOW, "Mend the build")
        self.assertEqual(self.night(SLOW, 1)["causes"]["lost"][0]["commits"], [culprit])

    def test_a_snapshot_keeps_its_own_commit(self):
        self.night(WHOLE)
        self.commit(SLOW, "Later")
        self.analyze(self.snapshot(1), out="again")
        self.optmill("history", "again", "-o", "h")
        self.assertEqual(self.read("h/history.json")["nights"][0]["commit"], self.first["id"])

    def marked_lines(self):
        page = (self.dir / "store/history/step-1-2.html").read_text()
        return re.findall(r'class="row here[^>]*><i>\d+</i><code>\s*([^<]*)', page)

    def test_step_pages_show_each_nights_own_source_or_none(self):
        self.night(WHOLE)
        self.commit(SLOW, "Keep clamp")
        self.night(SLOW, 1)
        own = self.marked_lines()
        self.assertEqual(sum(line.startswith("for (") for line in own), 2)
        moved = {**WHOLE, "mix.c": "// a comment\n" * 5 + noinline(MIX)}
        self.commit(moved, "Explain")
        self.night(moved)
        self.assertEqual(self.marked_lines(), own)
        shutil.rmtree(self.dir / ".git")
        self.night(moved)
        self.assertEqual(self.marked_lines(), [])
