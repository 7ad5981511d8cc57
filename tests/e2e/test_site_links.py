"""In a real build's site, links open what they name, counts lead to rows, and figures agree."""
import functools
import json
import re

from selenium.webdriver.common.keys import Keys
from site_crawl import Crawler, number, parse
from site_support import SiteCase, remark, route
from support import tool
from trace_sums import Sums

HEAVY = """#pragma once
#include <iostream>
#include <string>
long weigh(long);
long ext(long);
inline long twice(long x)
{
    return ext(x) + 1;
}
"""
WEIGH = """#include "inc/outer.h"

long weigh(long x)
{
    return x * 7;
}
long ext(long x) { return x; }
"""
CALLS = 25
MAIN = """#include "inc/heavy.h"
long total(long *sum, long *step)
{
    long n = *step;
    *sum = 0;
    n += *step;
""" + "".join(f"    n += weigh(n + {i});\n" for i in range(CALLS)) + """    return n + twice(n);
}
"""
OTHER = """#include "inc/heavy.h"
std::string label(const std::string &text, long n)
{
    return text + std::to_string(twice(n));
}
"""
TOTAL = "_Z5totalPlS_"
# The offset 65534 from line 2 is line 0: code that the compiler made up.
PROFILE = f"""{TOTAL}:9600:1
 2: 600
 4: 700
 5: 500
 65534: 4000
 {CALLS + 5}: _Z5twicel:3000
  2: 3000
_Z5weighl:2400:1
 2: 2400
"""


class RealBuild(Crawler, SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        sources = {"inc/heavy.h": HEAVY, "inc/outer.h": '#include "heavy.h"\n', "main.cc": MAIN,
                   "lib/weigh.cc": WEIGH, "lib/other.cc": OTHER, "a.prof": PROFILE}
        for name, text in sources.items():
            (cls.home / name).parent.mkdir(exist_ok=True)
            (cls.home / name).write_text(text)
        tool("clang++-22", "-O2", "-g", "-I.", "-c", "-fsave-optimization-record", "-ftime-trace",
             "main.cc", "lib/weigh.cc", "lib/other.cc", cwd=cls.home)
        cls.publish({}, "a.prof", "--max-findings", "2")
        cls.report = json.loads((cls.home / "out/report.json").read_text())

    def table(self, name, *options):
        return self.query(self.home / "out", "--table", name, *options)

    def test_every_kind_of_link_and_count(self):
        self.open()
        self.crawl("#", "#/tables", "#/files", route("remarks", q="with (cost"),
                   route("search", q="MAIN.CC:9"))
        self.assertEqual(self.checked, {"arrives", "file", "line", "path", "evidence", "remark",
                                        "function", "callee", "definition", "frame", "count",
                                        "facet", "rest"})

    def test_places_without_a_line_and_callees_lead_to_definitions(self):
        self.open(route("table", name="hot_lines"))
        self.assertEqual(self.texts("td .place")[0], "main.cc")
        self.click("main:not([hidden]) td .place a")
        self.assertEqual(self.texts(".current code"), ["long total(long *sum, long *step)"])
        self.click("[data-line='7'] .message .name a")
        self.assertEqual(self.fragment(), "#/source?path=lib/weigh.cc&line=3")
        self.back()
        self.assertEqual(self.fragment(), "#/source?path=main.cc&line=2")

    def test_a_search_for_a_line_ignores_case(self):
        self.open(route("search", q="MAIN.CC:9"))
        self.assertEqual(self.texts(".files .file"), ["main.cc:9"])
        self.assertEqual({place.rpartition(":")[0] for place in self.texts(".remark .place")},
                         {"main.cc:9"})

    def test_what_is_left_out_is_counted_and_can_be_had(self):
        self.open()
        findings, left_out = self.report["findings"], self.report["triage"]["findings_left_out"]
        self.assertGreater(left_out, 0)
        self.assertEqual(self.texts("#findings .all"),
                         [f"{len(findings)} of {len(findings) + left_out}"])
        self.assertIn(f"{left_out} more on speed", self.texts("#findings .note")[0])
        calls = next(finding for finding in findings if finding["cause"] == "call-across-files")
        rank = findings.index(calls) + 1
        self.go(route("table", name="finding_places", key="finding", value=rank))
        self.click(".banner a")
        self.assertGreaterEqual(self.shown(), calls["count"])
        self.assertEqual(len([row for row in self.table("finding_places", "--path", "heavy.h")
                              if row["cause"] == "call-across-files"]), 1)

    def test_compile_times_are_the_traces_own(self):
        sums = Sums(self.home / f"{name}.json" for name in ("main", "weigh", "other"))
        total, _, count = sums.headers.rows()["inc/heavy.h"]
        [header] = [finding for finding in self.report["findings"]
                    if finding["cause"] == "slow-header"]
        self.assertEqual((header["count"], count), (3, 3))
        self.assertIn(f"takes {total / 1e6:.2f} s", header["title"])
        self.assertEqual(header["detail"], "compiled 3 times, 1 of them through other headers")
        passes = self.table("passes")
        times = [row["total_us"] for row in passes]
        self.assertEqual(times, sorted(times, reverse=True))
        for name in ("InlinerPass", "InstCombinePass", "DeadArgumentEliminationPass"):
            [row] = [row for row in passes if row["pass"] == name]
            self.assertEqual((row["total_us"], row["counted"]), (sums.activities[name], "all runs"))
            self.assertAlmostEqual(row["share"], 100 * row["total_us"] / sums.summary["total_us"],
                                   delta=0.011)

    def test_coverage_leads_with_the_projects_code(self):
        foreign = [row["file"].startswith("/") for row in self.table("location_functions")]
        self.assertEqual((foreign[0], foreign[-1], foreign), (False, True, sorted(foreign)))

    def test_only_a_row_that_has_details_offers_them(self):
        self.open(route("table", name="location_functions", q="!/usr/"))
        with_loss = {row["function"] for row in self.table("location_variables")
                     if not row["file"].startswith("/")}
        self.assertLess(len(with_loss), len(self.texts("tbody tr")))
        self.assertEqual(len(self.texts(".drill")), len(with_loss))

    def test_a_zoomed_flame_graph_keeps_its_ancestors(self):
        self.open()
        self.click(".flame a:nth-of-type(2)")
        self.assertEqual((self.texts(".ancestor"), self.texts(".zoomed"), self.texts("td .name")),
                         (["total(long*, long*)"], ["twice(long)"], ["twice(long)"]))

    def test_the_pass_outlasts_a_change_of_folder(self):
        self.open(route("remarks", show="all", **{"pass": "inline"}))
        self.click(".facet.entry[title^='lib/']")
        self.assertEqual(parse(self.fragment())[1]["pass"], "inline")
        self.click("[data-control=up]")
        self.click(".top nav a:nth-child(3)")
        self.click(".folder[href*='lib/']")
        self.click(".toolbar .all")
        self.assertEqual(parse(self.fragment()),
                         ("#/remarks", {"path": "lib/", "pass": "inline", "show": "all"}))

    def test_back_returns_to_the_mark_and_tab_goes_on_from_it(self):
        focused = functools.partial(self.browser.run, "return document.activeElement.innerText")
        self.open(route("source", path="main.cc", line=7))
        self.browser.press("j" * 20)
        self.wait_for(".current[data-line='27']:focus")
        self.browser.press(Keys.ENTER)
        self.browser.wait_until("document.body.dataset.shown.startsWith('#/function')")
        self.back()
        self.assertEqual(self.texts(".current .line-number"), ["27"])
        self.browser.press(Keys.TAB)
        self.assertEqual(focused(), "27")
        self.go("#/remarks")
        self.browser.press("jjj")
        row = focused()
        self.browser.press(Keys.ENTER)
        self.browser.wait_until("document.body.dataset.shown.startsWith('#/source')")
        self.back()
        self.assertEqual(focused(), row)

    def test_a_phone_shows_every_tab_and_whole_names_and_places(self):
        self.addCleanup(self.browser.resize, 1366, 768)
        self.browser.resize(360, 740)
        self.open()
        self.assertTrue(all(self.in_view(f".top nav a:nth-child({n})") for n in range(1, 6)))
        self.assertEqual(self.browser.run("""return [
            document.documentElement.scrollWidth <= innerWidth,
            [...document.querySelectorAll(".place a")].every(a => a.getClientRects().length < 2),
            [...document.querySelectorAll(".ranking td")]
                .every(cell => cell.scrollWidth <= cell.clientWidth)]"""), [True] * 3)


class MadeUp(SiteCase):
    def test_a_line_of_many_functions_leads_with_the_most_repeated(self):
        self.publish({"a.opt.yaml": "".join(remark("a.h", 5, name) * times for name, times in
                                            [("a", 1), ("b", 4), ("c", 2)])})
        self.open(route("source", path="a.h"))
        self.assertEqual(self.texts(".context"), ["in b×7 in 3 functions"])
        self.click(".owners")
        self.wait_for(".owner", 3)
        self.assertEqual(self.texts(".owner"), ["×4 in b", "×2 in c", "×1 in a"])

    def test_a_row_opens_its_remark_among_many_on_a_line(self):
        self.publish({"a.opt.yaml": "".join(
            remark("a.c", 5, name, f"{name} at {column}", column=column, hotness=100 - column)
            for column in range(1, 7) for name in "fg")})
        self.open("#/remarks")
        self.click("tr:last-child .fold")
        self.wait_for(".remark.repeat")
        self.click(".remark.repeat .place a")
        self.assertRegex(self.texts(".current .remark")[0], "g at 6")

    def test_a_files_length_is_known_in_time(self):
        """Remarks carry it only for a file that lacks one of their lines."""
        self.publish({"a.opt.yaml": remark("whole.c", 2) + remark("cut.c", 9),
                      "whole.c": "int a;\nint b;\n", "cut.c": "int a;\n"})
        self.open(route("remarks", sort="source"))
        self.assertEqual(self.texts(".place a[href*='line=']"), ["whole.c:2:1"])
        self.click(".remark .place a[href*='line=']")
        self.assertEqual(self.texts(".row code"), ["int a;", "int b;"])
        self.go("#/files")
        self.assertCountEqual(self.texts(".files td.quiet"), ["1 line", "2 lines"])
        self.go(route("source", path="whole.c", line=3))
        self.assertIn("There is no line 3", self.texts(".banner")[0])

    def test_the_first_damaged_inputs_are_named(self):
        for index in range(5):
            self.write(f"in/{index}.opt.yaml", remark("a.c", 1) + "--- !Missed\nPass: [\n")
        self.analyze("in", status=3)
        self.browser.load(self.dir / "out/index.html")
        self.assertEqual([re.search(r"\d.opt.yaml", text)[0] for text in self.texts(".bad li")],
                         ["0.opt.yaml", "1.opt.yaml", "2.opt.yaml"])
        self.assertEqual([number(text) for text in self.texts(".bad summary")], [5, 2])
