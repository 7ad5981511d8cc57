"""How missed remarks become findings: grouping, triage, ranking, ownership and formats."""
import json
import random

from documents import Rendered, read_sarif
from support import SHARED, Case, needs_shared, tool


def place(text):
    file, line, column = text.rsplit(":", 2)
    return f"{{ File: {json.dumps(file)}, Line: {line}, Column: {column} }}"


def remark(topic, function, at, *arguments, hotness=None):
    """`topic` is "Kind pass Name"; an argument is (key, value) or (key, value, place)."""
    kind, pass_, name = topic.split(" ")
    lines = [f"--- !{kind}", f"Pass: '{pass_}'", f"Name: {name}"]
    lines += [f"DebugLoc: {place(at)}"] if at else []
    lines += [f"Function: {json.dumps(function)}"] + [f"Hotness: {hotness}"] * (hotness is not None)
    lines += ["Args:"]
    for key, value, *where in arguments or [("String", name)]:
        lines += [f"  - {key}: {json.dumps(str(value))}"]
        lines += [f"    DebugLoc: {place(text)}" for text in where]
    return "\n".join(lines) + "\n...\n"


def defined(function, at):
    return remark("Analysis prologepilog StackSize", function, at + ":0", ("NumStackBytes", 8))


def too_costly(function, at, callee, threshold=225, **options):
    return remark("Missed inline TooCostly", function, at, ("Callee", callee),
                  ("String", " too costly "), ("Cost", 500), ("Threshold", threshold), **options)


def unseen(function, at, callee, **options):
    return remark("Missed inline NoDefinition", function, at, ("Callee", callee), **options)


def inlined(function, at, callee):
    return remark("Passed inline Inlined", function, at, ("Callee", callee))


def clobbered(function, at, by, instruction="call", **options):
    return remark("Missed gvn LoadClobbered", function, at, ("OtherAccess", "load"),
                  ("String", " by "),
                  ("ClobberedBy", instruction, by), **options)


def invariant(function, at, **options):
    return remark("Missed licm LoadWithLoopInvariantAddressInvalidated", function, at, **options)


def scalar(function, at, **options):
    return remark("Missed loop-vectorize MissedDetails", function, at, **options)


def reason(name, function, at):
    return remark(f"Analysis loop-vectorize {name}", function, at,
                  ("String", "loop not vectorized: " + name))


FUNCTIONS = [defined(name, f"{name}.c:1") for name in "fgh"]


class FindingsCase(Case):
    def report(self, *remarks, flags=()):
        self.write("in/a.opt.yaml", "".join(FUNCTIONS + list(remarks)))
        return self.analyze("in", "--format", "json", "-j1", *flags)

    def brief(self, report, *keys):
        return [tuple(finding[key] for key in keys) for finding in report["findings"]]

    def fates(self, report):
        return {fate: n for fate, n in report["triage"]["missed_remarks"].items() if n}


class Grouping(FindingsCase):
    def test_one_finding_for_each_root_cause(self):
        report = self.report(
            too_costly("f", "f.c:5:3", "g", hotness=10),
            too_costly("h", "h.c:7:3", "g", hotness=30),
            too_costly("f", "f.c:6:3", "h", hotness=35),
            unseen("f", "f.c:8:3", "g", hotness=60), unseen("g", "g.c:8:3", "h", hotness=40),
            clobbered("f", "f.c:9:3", "f.c:8:3", hotness=3),
            clobbered("f", "f.c:9:9", "f.c:8:3", hotness=4),
            clobbered("f", "f.c:12:3", "f.c:11:3", "store", hotness=2))
        self.assertEqual(
            self.brief(report, "cause", "callee", "hotness", "count", "function", "file", "line"),
            [("call-across-files", "g", 100, 2, "f", "f.c", 8),
             ("inline-too-costly", "g", 40, 2, "h", "h.c", 7),
             ("inline-too-costly", "h", 35, 1, "f", "f.c", 6),
             ("load-after-call", "g", 7, 2, "f", "f.c", 9),
             ("load-after-store", "", 2, 1, "f", "f.c", 12)])
        self.assertEqual(report["findings"][3]["title"], "A call to `g` makes `f` repeat 2 loads")
        self.assertEqual(report["triage"]["ranked_by"], "remarks")

    def test_a_library_line_is_a_place_in_each_function_that_it_was_inlined_into(self):
        report = self.report(*(invariant(name, "/usr/include/v.h:5:3", hotness=hotness)
                               for name, hotness in (("f", 9), ("g", 9), ("h", 4))))
        self.assertEqual(self.brief(report, "function", "hotness", "count"),
                         [("f", 9, 1), ("g", 9, 1), ("h", 4, 1)])

    def test_a_place_counts_once_with_its_largest_hotness(self):
        report = self.report(too_costly("f", "f.c:5:3", "g", hotness=10),
                             too_costly("f", "f.c:5:3", "g", 300, hotness=7),
                             too_costly("h", "f.c:5:3", "g", hotness=9))
        self.assertEqual(self.brief(report, "hotness", "count"), [(10, 1)])

    def test_a_load_is_charged_to_one_callee_however_many_calls_are_in_its_way(self):
        report = self.report(*(unseen("f", f"f.c:{line}:1", "note") for line in (3, 4, 5)),
                             clobbered("f", "f.c:8:1", "f.c:3:1", hotness=5),
                             clobbered("f", "f.c:8:1", "f.c:6:1", hotness=5),
                             clobbered("f", "f.c:9:1", "f.c:4:1", hotness=2))
        self.assertEqual(self.brief(report, "callee", "hotness", "count"), [("note", 7, 2)])

    def test_clobbers_where_their_functions_start_are_told_apart(self):
        report = self.report(*(defined(name, f"f.c:{line}") +
                               clobbered(name, f"f.c:{line + 2}:3", f"f.c:{line}:0", "store")
                               for name, line in (("p", 4), ("q", 14))))
        self.assertEqual(self.brief(report, "function", "count"), [("p", 1), ("q", 1)])

    def test_a_load_that_two_passes_miss_is_in_one_finding(self):
        report = self.report(invariant("f", "f.c:8:1"), clobbered("f", "f.c:8:1", "f.c:9:1"))
        self.assertEqual(self.brief(report, "cause", "detail"),
                         [("load-in-loop", "load by call (f.c:9)")])

    def test_the_linker_has_the_last_word_and_the_compiler_the_hotness(self):
        report = self.report(unseen("f", "f.c:5:3", "g", hotness=70),
                             too_costly("f", "f.c:5:3", "g"))
        self.assertEqual(self.brief(report, "cause", "hotness"),
                         [("setup-no-link-hotness", 0), ("inline-too-costly", 70)])

    def test_the_instantiations_of_a_template_are_one_function(self):
        report = self.report(*(defined(name, "t.h:4") + invariant(name, "/usr/include/v.h:9:1")
                               for name in ("_Z1tIiEvv", "_Z1tIlEvv")))
        self.assertEqual(self.brief(report, "file", "line", "count"), [("t.h", 4, 1)])

    def test_hotness_sums_do_not_wrap(self):
        most = 2**64 - 1
        report = self.report(*(too_costly("f", f"f.c:{n}:3", "g", hotness=most) for n in (5, 6)))
        self.assertEqual(self.brief(report, "hotness"), [(most,)])

    def test_spills_count_no_more_often_than_they_run(self):
        def spills(name, function, at, cost, hotness):
            return remark(f"Missed regalloc {name}", function, at, ("NumSpills", 3),
                          ("TotalSpillsCost", cost), hotness=hotness)

        report = self.report(spills("SpillReloadCopies", "f", "f.c:1:1", "2.0e+01", 10),
                             spills("LoopSpillReloadCopies", "f", "f.c:4:1", "2.0e+01", 9000),
                             spills("SpillReloadCopies", "g", "g.c:1:1", "1.0e-03", 5000),
                             spills("SpillReloadCopies", "h", "h.c:1:1", "nan", 5000))
        self.assertEqual(self.brief(report, "cause", "function", "line", "hotness"),
                         [("spills", "f", 4, 200)])

    def test_without_a_profile_loops_weigh_more_and_the_report_says_so(self):
        report = self.report(too_costly("f", "f.c:5:3", "g"), too_costly("f", "f.c:6:3", "g"),
                             invariant("f", "f.c:9:3"))
        self.assertEqual(self.brief(report, "cause", "hotness", "estimate"),
                         [("load-in-loop", 0, 32), ("inline-too-costly", 0, 2)])
        self.assertEqual(report["triage"]["ranked_by"], "estimate")
        terminal = self.optmill("analyze", "in", "-o", "out").stdout
        for text in terminal, *((self.dir / "out" / name).read_text()
                                for name in ("report.txt", "index.html")):
            self.assertIn("Ranked by an estimate", text)
            self.assertRegex(text, r"optmill\s+collect")

    def test_a_profile_beside_the_remarks_ranks_them(self):
        self.write("in/app.prof", "f:10:1\n 1: 10\ng:9000:900\n 1: 9000\n")
        report = self.report(invariant("f", "f.c:2:3"), invariant("g", "g.c:2:3"),
                             flags=["in/app.prof"])
        self.assertEqual(self.brief(report, "function"), [("g",), ("f",)])
        self.assertEqual(report["triage"]["ranked_by"], "profile")

    def test_the_limit_keeps_the_best(self):
        report = self.report(*(too_costly("f", f"f.c:{n}:1", f"c{n}", hotness=n)
                               for n in range(2, 9)), flags=["--max-findings", 2])
        self.assertEqual(self.brief(report, "callee"), [("c8",), ("c7",)])
        self.assertEqual(report["triage"]["findings_left_out"], 5)


class LeftOut(FindingsCase):
    def test_bookkeeping(self):
        report = self.report(
            remark("Missed regalloc SpillReloadCopies", "f", "f.c:1:1", ("NumVRCopies", 9)),
            remark("Missed slp-vectorizer NotBeneficial", "f", "f.c:2:1", hotness=9),
            remark("Analysis asm-printer InstructionMix", "f", "f.c:0:0", hotness=9))
        self.assertEqual((report["findings"], self.fates(report)), ([], {"bookkeeping": 2}))

    def test_misses_that_a_later_pass_made_good(self):
        report = self.report(
            too_costly("f", "f.c:5:3", "g"), inlined("f", "f.c:5:3", "g"),
            clobbered("f", "f.c:6:3", "f.c:5:3"),
            invariant("f", "f.c:7:3"),
            remark("Passed licm Hoisted", "f", "f.c:7:3", ("Inst", "load")),
            scalar("f", "f.c:8:3"), remark("Passed loop-vectorize Vectorized", "f", "f.c:8:3"),
            too_costly("gone", "f.c:20:3", "h"), inlined("f", "f.c:9:3", "gone"),
            inlined("f", "f.c:20:3", "h"))
        self.assertEqual((report["findings"], self.fates(report)), ([], {"made_good": 5}))

    def test_success_with_another_callee_or_caller_is_not_making_good(self):
        report = self.report(too_costly("f", "f.c:5:3", "g"), inlined("f", "f.c:5:3", "h"),
                             inlined("h", "f.c:5:3", "g"))
        self.assertEqual(self.brief(report, "callee", "function"), [("g", "f")])

    def test_a_function_that_was_inlined_everywhere_speaks_through_its_callers(self):
        report = self.report(invariant("gone", "f.c:20:3"), unseen("gone", "f.c:21:3", "g"),
                             inlined("f", "f.c:9:3", "gone"), invariant("f", "f.c:20:3"))
        self.assertEqual(self.brief(report, "cause", "function"),
                         [("load-in-loop", "f"), ("call-across-files", "gone")])
        self.assertEqual(self.fates(report), {"reported": 2, "superseded": 1})

    def test_library_callees_and_cold_calls(self):
        report = self.report(unseen("f", "f.c:5:3", "printf"), too_costly("f", "f.c:6:3", "g", 45),
                             too_costly("f", "f.c:7:3", "_ZNSt6vectorIiE9push_backEi"))
        self.assertEqual((report["findings"], self.fates(report)), ([], {"nothing_to_do": 3}))

    def test_a_constructor_is_defined_under_its_other_name(self):
        report = self.report(unseen("f", "f.c:5:3", "_ZN1AC1Ev"), defined("_ZN1AC2Ev", "a.cc:3"))
        self.assertEqual(self.brief(report, "cause"), [("call-across-files",)])

    def test_remarks_that_a_filter_removes_are_still_evidence(self):
        report = self.report(too_costly("f", "f.c:5:3", "g"), inlined("f", "f.c:5:3", "g"),
                             unseen("f", "f.c:6:3", "h"), invariant("g", "g.c:2:1"),
                             scalar("f", "f.c:8:1"), reason("UnsafeDep", "f", "f.c:9:1"),
                             flags=["--kind", "Missed", "--path", "f.c"])
        self.assertEqual(self.brief(report, "cause"),
                         [("loop-dependence",), ("call-across-files",)])
        self.assertEqual(self.fates(report), {"reported": 2, "made_good": 1})

    def test_a_name_is_not_taken_for_a_reason(self):
        report = self.report(remark("Missed inline NeverInline", "f", "f.c:5:3",
                                    ("Callee", "recursive"), ("Reason", "varargs")),
                             remark("Missed inline NeverInline", "f", "f.c:6:3",
                                    ("Callee", "varargs"), ("Reason", "recursive")))
        self.assertEqual(self.brief(report, "cause", "callee"),
                         [("inline-varargs", "recursive"), ("inline-recursive", "varargs")])

    def test_every_miss_has_one_fate_in_any_order(self):
        draw = random.Random(8)

        def any_remark():
            function, callee = draw.choice("fghx"), draw.choice("fghxy")
            at, other = (f"{draw.choice(['f.c', 'g.c', '/usr/include/v.h'])}:{draw.randrange(6)}:1"
                         for _ in range(2))
            at = draw.choice([at] * 9 + [None])
            hotness = draw.choice([None, 0, 5, 50])
            return draw.choice([
                too_costly(function, at, callee, hotness=hotness), inlined(function, at, callee),
                unseen(function, at, callee, hotness=hotness),
                scalar(function, at, hotness=hotness),
                clobbered(function, at, other, hotness=hotness), invariant(function, at),
                reason(draw.choice(["UnsafeDep", "NoCFGForSelect", "New"]), function, at),
                remark(draw.choice(["Missed inline NeverInline", "Missed gvn LoadClobbered",
                                    "Missed regalloc SpillReloadCopies", "Failure new Pass",
                                    "Missed pgo-icall-prom UnableToFindTarget"]), function, at)])

        remarks = [any_remark() for _ in range(600)]
        report = self.report(*remarks)
        misses = [row for row in self.query("in") if row["kind"] in ("Missed", "Failure")]
        self.assertEqual(sum(self.fates(report).values()), len(misses))
        hotness = [finding["hotness"] for finding in report["findings"]
                   if finding["area"] == "speed"]
        self.assertEqual(hotness, sorted(hotness, reverse=True))
        draw.shuffle(remarks)
        self.assertEqual(self.report(*remarks)["findings"], report["findings"])


class Loops(FindingsCase):
    def loops(self, *remarks):
        return {finding["cause"]: [place["line"] for place in finding["places"]]
                for finding in self.report(*remarks)["findings"]}

    def test_reasons_join_the_loop_above_them(self):
        self.assertEqual(
            self.loops(scalar("f", "f.c:3:1"), reason("UnsafeDep", "f", "f.c:4:5"),
                       scalar("f", "f.c:8:1"), reason("CantVectorizeLibcall", "f", "f.c:9:5"),
                       scalar("g", "g.c:2:1"), reason("UnsafeDep", "g", "g.c:2:1")),
            {"loop-dependence": [3, 2], "loop-call": [8]})

    def test_a_reason_in_inlined_code_joins_the_loop_that_lacks_one(self):
        self.assertEqual(
            self.loops(scalar("f", "f.c:3:1"), reason("UnsafeDep", "f", "f.c:4:5"),
                       defined("helper", "f.c:6"), reason("NonSimpleLoad", "f", "f.c:7:5"),
                       scalar("f", "f.c:12:1")),
            {"loop-dependence": [3], "loop-volatile": [12]})

    def test_side_effects_yield_and_several_obstacles_are_no_finding(self):
        self.assertEqual(
            self.loops(scalar("f", "f.c:3:1"), reason("UnsupportedUncountableLoop", "f", "f.c:3:1"),
                       reason("NonReductionValueUsedOutsideLoop", "f", "f.c:3:1"),
                       invariant("f", "f.c:3:9"),
                       scalar("g", "g.c:3:1"), reason("UnsupportedUncountableLoop", "g", "g.c:3:1"),
                       reason("CantVectorizeLibcall", "g", "g.c:4:1")),
            {"loop-exit": [3], "load-in-loop": [3]})

    @needs_shared
    def test_each_version_of_clang_gives_the_same_reasons(self):
        for version in 14, 19, 22:
            report = self.analyze(SHARED / f"data/remarks/clang-{version}", "--format", "json")
            found = {(finding["cause"], place["function"]) for finding in report["findings"]
                     for place in finding["places"]}
            self.assertLessEqual({("loop-float-order", "total"), ("loop-aliasing", "gather"),
                                  ("call-across-files", "main")}, found)


class Ownership(FindingsCase):
    def owned(self, files, *flags):
        self.write("in/a.opt.yaml", "".join(
            defined(f"f{i}", f"{file}:1") + invariant(f"f{i}", f"{file}:2:1")
            for i, file in enumerate(files)))
        report = self.analyze("in", "--format", "json", "-j1", *flags)
        return {finding["file"] for finding in report["findings"]}

    def test_inferred(self):
        own = {"src/a.c", "include/a.h", "src/vendors/a.h", "/home/me/app/a.h", "C:\\w\\app\\a.h"}
        self.assertEqual(self.owned([
            *own, "./include/a.h", "/usr/include/stdio.h",
            "/usr/bin/../lib/gcc/x/12/../../../../include/c++/12/v",
            "third_party/zlib/inflate.c", "build/_deps/fmt-src/format.h", "/opt/boost/any.hpp",
            "library/core/src/cmp.rs", "/home/me/.cargo/registry/src/x/lib.rs",
            "C:\\Program Files (x86)\\Windows Kits\\10\\stdio.h"]), own)

    def test_a_project_may_live_where_libraries_do(self):
        own = {"/opt/vendor/app/src/a.c", "/opt/vendor/app/src/b.c", "/opt/vendor/app/include/a.h"}
        self.assertEqual(self.owned([*own, "/opt/vendor/app/deps/z.h", "/opt/qt/q.h"]), own)

    def test_set_by_options_and_by_the_configuration(self):
        files = ["/w/src/a.c", "/w/src/gen/a.pb.cc", "/w/tests/t.c", "/w/vendor/fork/f.c"]
        self.assertEqual(self.owned(files, "--third-party", "*.pb.cc", "--third-party", "tests/"),
                         {"/w/src/a.c"})
        self.assertEqual(self.owned(files, "--project-code", "/src"), set())
        self.write("c.yaml", "project-code: [./src, vendor/fork]\nthird-party: [src/gen]\n")
        self.assertEqual(self.owned(files, "--config", "c.yaml"),
                         {"/w/src/a.c", "/w/vendor/fork/f.c"})

    def test_a_miss_in_a_system_header_belongs_to_the_function_it_was_inlined_into(self):
        self.write("a.cc", """#include <vector>
            void tick();
            int total(const std::vector<int> &v, int n) {
                int sum = 0;
                for (int i = 0; i < n; i++) { sum += v[i]; tick(); }
                return sum;
            }""")
        tool("clang++-22", "-O2", "-g", "-fsave-optimization-record", "-c", "a.cc", cwd=self.dir)
        findings = self.analyze(".", "--format", "json")["findings"]
        self.assertEqual({place["file"] for finding in findings for place in finding["places"]},
                         {"a.cc"})
        (load,) = [finding for finding in findings if finding["cause"] == "load-in-loop"]
        self.assertEqual((load["function"], load["line"]), ("_Z5totalRKSt6vectorIiSaIiEEi", 3))
        self.assertRegex(load["detail"], r"^stl_vector\.h:\d+: ")


class SetUp(FindingsCase):
    def test_remarks_without_places(self):
        self.write("a.opt.yaml", remark("Analysis prologepilog StackSize", "f", None)
                   + too_costly("f", None, "g"))
        report = self.analyze(".", "--format", "json")
        self.assertEqual(self.brief(report, "cause"),
                         [("setup-no-debug-info",), ("inline-too-costly",)])

    def test_a_suspicion_comes_last(self):
        self.write("a.opt.yaml", too_costly("f", "f.c:2:1", "g"))
        self.assertEqual(self.brief(self.analyze(".", "--format", "json"), "cause"),
                         [("inline-too-costly",), ("setup-no-link-remarks",)])

    @needs_shared
    def test_lto_with_its_link_remarks_is_no_mistake(self):
        for name in "lto-full-22", "lto-thin-22":
            causes = self.brief(self.analyze(SHARED / "data/remarks" / name), "cause")
            self.assertFalse([cause for cause, in causes if cause.startswith(("setup", "call"))])


class Formats(FindingsCase):
    def write_all(self, *remarks, **options):
        self.write("in/a.opt.yaml", "".join(FUNCTIONS + list(remarks)))
        return self.optmill("analyze", "in", "-o", "out", "--format",
                            "html,json,text,sarif,markdown", **options).stdout

    def test_the_same_finding_leads_every_format(self):
        terminal = self.write_all(*(too_costly("f", f"src/f.c:{n}:3", f"callee{n}", hotness=n)
                                    for n in range(2, 30)))
        out = self.dir / "out"
        first = json.loads((out / "report.json").read_text())["findings"][0]
        self.assertEqual(first["title"], "`callee29` is too large to inline at 1 call")
        markdown = Rendered(out / "report.md").text
        for text in terminal, (out / "report.txt").read_text(), markdown, \
                (out / "index.html").read_text():
            self.assertLess(text.index("What to fix first"), text.index("callee29"))
            self.assertLess(text.index("callee29"), text.index("callee28"))
            self.assertIn("always_inline", text)
        self.assertIn("callee20", markdown)
        self.assertNotIn("callee19", markdown)

        run = read_sarif(out / "report.sarif")
        self.assertEqual([result["level"] for result in run["results"]],
                         ["warning"] * 10 + ["note"] * 18)
        result = run["results"][0]
        self.assertTrue(result["message"]["text"].startswith(first["title"]))
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], first["cause"])
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "src/f.c", "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": 29, "startColumn": 3}})
        rows = self.query("out/results.optmill", "--table", "findings")
        self.assertEqual((len(rows), rows[0]["title"]), (28, first["title"]))

    def test_fingerprints_differ_and_survive_moved_lines(self):
        def fingerprints(shift):
            self.write_all(*(clobbered("f", f"f.c:{n + shift}:3", f"f.c:{n + shift}:1", "store")
                             for n in (2, 4)), too_costly("f", f"f.c:{6 + shift}:1", "g"))
            return [json.dumps(result["partialFingerprints"])
                    for result in read_sarif(self.dir / "out/report.sarif")["results"]]

        before = fingerprints(0)
        self.assertEqual(len(set(before)), 3)
        self.assertEqual(fingerprints(10), before)

    def test_markup_stays_text(self):
        name, path = "<b>x</b>|*y*[a](b){0}@me", "C:\\my dir\\<i>#1`.c"
        words = "</script> **b** `c` ![i](http://example.invalid/i) www.example.invalid\x1b[2J"
        terminal = self.write_all(remark("Missed <u>pass Name", name, f"{path}:2:1",
                                         ("String", words)),
                                  too_costly(name, f"{path}:3:1", "`" + name))
        markdown = Rendered(self.dir / "out/report.md")
        self.assertLessEqual(markdown.tags, {"h1", "h2", "h3", "p", "strong", "code", "ul", "li"})
        for text in name, path, words[:-4]:
            self.assertIn(text, markdown.text)
        self.assertNotIn("\x1b", terminal + (self.dir / "out/report.txt").read_text())
        result = read_sarif(self.dir / "out/report.sarif")["results"][0]
        self.assertIn("<b>x</b>|*y*\\[a\\](b){{0}}@me", result["message"]["text"])
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"],
                         {"uri": "file:///C:/my%20dir/%3Ci%3E%231%60.c"})

    def test_damaged_input_is_named_and_an_empty_list_is_valid(self):
        self.write("in/cut.opt.yaml", inlined("f", "f.c:2:1", "g") + "--- !Missed\nPass: 'inl")
        self.write_all(status=3)
        run = read_sarif(self.dir / "out/report.sarif")
        self.assertEqual(run["results"], [])
        (notice,) = run["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("cut.opt.yaml", notice["message"]["text"])
        self.assertIn("cut.opt.yaml", Rendered(self.dir / "out/report.md").text)
