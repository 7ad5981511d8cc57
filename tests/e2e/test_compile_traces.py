"""Time traces: real ones from clang and lld, and made-up ones with known answers."""
import csv
import gzip
import io
import json
import random
import resource
from collections import Counter
from pathlib import Path

from support import RELEASE, SHARED, Case, needs_shared, report_files, scratch_folder, tool
from trace_sums import Sums

SOURCE = """#include "outer.h"
template <int N> struct List { List<N - 1> rest; int sum() { return N + rest.sum(); } };
template <> struct List<0> { int sum() { return 0; } };
int NAME(std::vector<int> &v) {
    for (int &x : v) x += List<9>().sum();
    v.push_back(1);
    return v.size();
}
"""


def span(name, start, duration, detail=None, thread=1):
    event = {"pid": 1, "tid": thread, "ts": start, "ph": "X", "dur": duration, "name": name}
    return event if detail is None else {**event, "args": {"detail": detail}}


def trace(*events, total=9000):
    summary = {**span("Total ExecuteCompiler", 0, total, thread=99), "args": {"count": 1}}
    return json.dumps({"traceEvents": [*events, summary], "beginningOfTime": 0},
                      separators=(",", ":"))


def random_spans(rng, start, end, depth, events):
    """Fills the time from `start` to `end` with nested spans, listed as they end."""
    while depth and end - start > 4:
        first = start + rng.randrange(1, 3)
        start = rng.randrange(first + 1, min(end, first + 3 * 6 ** depth))
        random_spans(rng, first, start, depth - 1, events)
        name = rng.choice(["Source", "InstantiateClass", "InstantiateFunction"])
        events.append(span(name, first, start - first, f"T{rng.randrange(3)}<{rng.randrange(3)}>"))
    return events


class TraceCase(Case):
    def table(self, path, name):
        return self.query(path, "--table", name)

    def costs(self, path, name, *keys):
        return {tuple(row[key] for key in keys) if keys[1:] else row[keys[0]]:
                (row["total_us"], row["self_us"], row["count"]) for row in self.table(path, name)}

    def check_front_end(self, path, sums):
        self.assertEqual(self.costs(path, "headers", "header"), sums.headers.rows())
        self.assertEqual(self.costs(path, "templates", "template", "kind"), sums.templates.rows())

    def check_sums(self, path, traces):
        sums = Sums(traces)
        summary = self.analyze(path, "--format", "json")["compile"]
        self.assertEqual({key: summary[key] for key in sums.summary}, sums.summary)
        self.check_front_end("out", sums)
        chains = Counter()
        for row in self.table("out", "include_chains"):
            chains[row["header"], row["chain"]] += row["total_us"]
        self.assertEqual(chains, sums.chains)
        self.assertEqual({row["activity"]: row["total_us"]
                          for row in self.table("out", "compile_activities")}, sums.activities)
        passes = {row["pass"]: row["self_us"] for row in self.table("out", "passes")}
        self.assertIn("InstCombinePass", passes)
        self.assertEqual(passes, {name: sums.passes.own[name] for name in passes})
        return sums


class RealTraces(TraceCase):
    @classmethod
    def setUpClass(cls):
        cls.build = scratch_folder(cls.addClassCleanup)
        (cls.build / "outer.h").write_text("#include <vector>\n")
        for name in ("first", "second"):
            (cls.build / f"{name}.cpp").write_text(SOURCE.replace("NAME", name))
            tool("clang++-22", "-O2", "-ftime-trace", "-ftime-trace-granularity=3", "-c",
                 f"{name}.cpp", cwd=cls.build)
        cls.traces = sorted(cls.build.glob("*.json"))

    def test_tables_equal_an_independent_sum(self):
        sums = self.check_sums(self.build, self.traces)
        files = self.table("out", "compile_files")
        self.assertEqual({row["file"] for row in files}, {"first.cpp", "second.cpp"})
        self.assertGreaterEqual(files[0]["total_us"], files[1]["total_us"])
        self.assertEqual(sum(row["time_us"] for row in self.table("out", "compile_phases")),
                         sums.summary["total_us"])
        families = self.costs("out", "template_families", "family")
        self.assertEqual(families["List<>"][0], sums.templates.total["List<9>", "class"])
        self.assertIn("std::vector<>::push_back", families)

    def test_passes_name_their_files_and_functions(self):
        self.analyze(self.build, "--format", "json")
        passes = {row["pass"]: row for row in self.table("out", "passes")}
        self.assertFalse([name for name in passes if "PassManager" in name or "Adaptor" in name])
        for name, phase in (("InstCombinePass", "Optimizer"),
                            ("X86 DAG->DAG Instruction Selection", "Code generation")):
            self.assertEqual(passes[name]["phase"], phase)
            files = [row for row in self.table("out", "pass_files") if row["pass"] == name]
            self.assertEqual(sum(row["self_us"] for row in files), passes[name]["self_us"])
            self.assertEqual(files[0]["file"], passes[name]["costliest_file"])
        functions = {row["function"]: row for row in self.table("out", "compile_functions")}
        self.assertTrue(all(name.startswith(("_Z", "__", "llvm.", "mem")) for name in functions),
                        functions.keys())
        first = functions["_Z5firstRSt6vectorIiSaIiEE"]
        self.assertTrue(first["optimizer_us"] and first["codegen_us"])

    def test_a_trace_saved_again_gives_the_same_tables(self):
        def tables(path):
            self.analyze(path, "--format", "json")
            return [self.table("out", name) for name in ("headers", "templates", "passes")]

        document = json.loads(self.traces[0].read_text())
        self.write("clean/a.json", self.traces[0].read_bytes())
        indented = "\ufeff\n" + json.dumps(document, indent="\t", sort_keys=True) + "\n\n"
        self.write("windows/a.json", indented.replace("\n", "\r\n"))
        self.write("packed/a.json.gz", gzip.compress(self.traces[0].read_bytes(), 1))
        expected = tables("clean")
        self.assertEqual(tables("windows"), expected)
        self.assertEqual(tables("packed"), expected)

    def test_reports_do_not_depend_on_workers_and_survive_a_snapshot(self):
        one = self.analyze(*self.traces, "-j", "1", out="one")
        self.analyze(*self.traces, "-j", "3", out="three")
        self.assertEqual(report_files(self.dir / "one"), report_files(self.dir / "three"))
        self.assertEqual(self.analyze("one/results.optmill")["compile"], one["compile"])
        text = (self.dir / "one/report.txt").read_text()
        for title in ("Time by phase", "Slowest files", "Passes by time",
                      "Headers by total cost", "Include chains", "Templates by family"):
            self.assertIn(title, text)

    def test_a_link_counts_all_its_threads(self):
        self.write("a.c", "int f(int); int main(int n, char **v) { return f(n); }")
        self.write("b.c", "int f(int n) { int s = 0; while (n--) s += n * s + 1; return s; }")
        tool("clang-22", "-O2", "-flto=thin", "-fuse-ld=lld", "a.c", "b.c", "-o", "app",
             "-Wl,--time-trace,--time-trace-granularity=0,--thinlto-jobs=2", cwd=self.dir)
        totals = Sums([self.dir / "app.time-trace"]).activities
        summary = self.analyze("app.time-trace")["compile"]
        self.assertEqual([summary[key] for key in ("total_us", "optimizer_us", "codegen_us")],
                         [totals["ExecuteLinker"], totals["opt"], totals["codegen"]])
        self.assertLessEqual({"main", "f"},
                             {row["function"] for row in self.table("out", "compile_functions")})


class MadeUpTraces(TraceCase):
    def test_headers_in_both_spellings_and_any_order(self):
        inner, outer = span("Source", 2000, 3000, "inner.h"), span("Source", 1000, 5000, "outer.h")

        def pair(event):
            return [{**event, "ph": "b"},
                    {"tid": 1, "ph": "e", "name": "Source", "ts": event["ts"] + event["dur"]}]

        by_time = sorted(pair(inner) + pair(outer), key=lambda event: event["ts"])
        for events in ([inner, outer], [outer, inner], pair(inner) + pair(outer), by_time):
            self.write("a.json", trace(*events))
            self.assertEqual(self.costs("a.json", "headers", "header"),
                             {"outer.h": (5000, 2000, 1), "inner.h": (3000, 3000, 1)})

    def test_one_whose_first_kib_ends_like_a_sample_profiles_header(self):
        def ending_at(size):
            return trace(span("ParseClass", 1, 2, "x" * size + ".c:12:345"))

        self.write("in/a.json", ending_at(1024 - ending_at(0).index("345") - 1))
        for path in "in", "in/a.json":
            self.assertEqual(self.analyze(path, "--format", "json")["compile"]["traces"], 1)

    def test_headers_of_equal_cost_are_in_the_order_of_their_tidied_paths(self):
        self.write("t.json", trace(*(span("Source", 100 * i, 50, path)
                                     for i, path in enumerate(["./z.h", "m.h", "x/../a.h"]))))
        for name in "headers", "include_chains":
            self.assertEqual([row["header"] for row in self.table("t.json", name)],
                             ["a.h", "m.h", "z.h"])

    def test_escapes_in_names(self):
        for name in ('C:\\src\\"a".h', "größe\x01.h", "x" * 300_000):
            self.write("a.json", trace(span("Source", 1, 2, name)))
            self.assertEqual(list(self.costs("a.json", "headers", "header")), [name])

    def test_a_family_inside_itself_counts_once(self):
        self.write("a.json", trace(span("InstantiateClass", 3000, 1000, "List<1>"),
                                   span("InstantiateClass", 2000, 3000, "Box<int>"),
                                   span("InstantiateClass", 1000, 6000, "List<3>")))
        self.assertEqual(self.costs("a.json", "template_families", "family"),
                         {"List<>": (6000, 4000, 2), "Box<>": (3000, 2000, 1)})

    def test_threads_do_not_nest_in_each_other(self):
        self.write("a.json", trace(span("GVNPass", 10, 10, "f", thread=1),
                                   span("GVNPass", 0, 100, "g", thread=2),
                                   span("GVNPass", 30, 10, "f", thread=1)))
        self.assertEqual([(row["function"], row["self_us"])
                          for row in self.table("a.json", "pass_functions")],
                         [("g", 100), ("f", 20)])

    def test_what_a_pass_works_on(self):
        self.write("a.json", trace(
            span("LICMPass", 12, 4, "for.body"), span("FunctionToLoopPassAdaptor", 11, 8, "f"),
            span("InlinerPass", 20, 16, "(g, h)"),
            span("LoopRotatePass", 40, 2, "loop %x in function k"),
            span("GlobalOptPass", 50, 32, "src/a.c"), span("MemProfRemoveInfo", 90, 1, "[module]"),
            span("Optimizer", 0, 100), span("RunPass", 110, 64, "Greedy Register Allocator"),
            span("OptFunction", 105, 80, "f")))
        self.assertEqual({row["pass"]: (row["self_us"], row["costliest_function"])
                          for row in self.table("a.json", "passes")},
                         {"LICMPass": (4, "f"), "InlinerPass": (16, "g"),
                          "LoopRotatePass": (2, "k"), "GlobalOptPass": (32, ""),
                          "MemProfRemoveInfo": (1, ""), "Greedy Register Allocator": (64, "f")})
        self.assertEqual(self.table("a.json", "compile_functions")[0],
                         {"function": "f", "total_us": 88, "optimizer_us": 8, "codegen_us": 80})

    def test_a_trace_of_several_windows_is_exact(self):
        events = random_spans(random.Random(5), 1, 1_100_000, 7, [])
        events.append(span("InstantiateClass", 0, 1_100_001, "T0<0>"))
        self.assertGreater(len(events), 2 * 65536)
        path = self.write("a.json", trace(*events))
        self.analyze(path, "--format", "json")
        self.check_front_end("out", Sums([path]))

    def test_memory_does_not_follow_the_size(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

        count = 1_500_000
        row = '{"tid":1,"ts":%d,"ph":"X","dur":1,"name":"InstantiateClass","args":{"detail":"N"}},'
        head, tail = trace(span("InstantiateFunction", 0, 2 * count, "f")).split("[", 1)
        events = row * count % tuple(range(0, 2 * count, 2))
        self.write("a.json", head + "[" + events + tail)
        rows = self.query("a.json", "-j", "1", "--table", "templates", program=RELEASE,
                          preexec_fn=limit)
        self.assertEqual([(row["template"], row["total_us"], row["self_us"]) for row in rows],
                         [("f", 2 * count, count), ("N", count, count)])

    def test_other_json_is_passed_over_and_a_cut_trace_is_damaged(self):
        whole = trace(span("Source", 1, 2, "a.h"))
        self.write("in/a.json", whole)
        self.write("in/compile_commands.json", '[{"directory": ".", "file": "a.c"}]')
        self.write("in/settings.json", '// comment\n{ tabs: false }')
        self.write("in/package.json", '{"Some.Count": 1, "name": "x"}')
        self.write("in/tool.json", '{"keys": ["traceEvents"], oops')
        self.write("in/browser.json", json.dumps({"traceEvents": [span("Paint", 0.5, 7)]}))
        report = self.analyze("in")
        self.assertEqual((report["compile"]["traces"], report["problems"], report["skipped"]),
                         (1, [], []))
        self.assertEqual(report["compile"]["counters"]["distinct"], 0)
        self.write("in/cut.json", whole[:-30])
        report = self.analyze("in", status=3)
        self.assertEqual([(row["path"], row["offset"]) for row in report["problems"]],
                         [("in/cut.json", len(whole) - 30)])
        self.assertEqual(report["compile"]["total_us"], 9000)

    def test_a_span_without_usable_times_is_reported(self):
        self.write("a.json", trace(span("Source", 1, 2, "a.h"), span("Source", 5, -1, "b.h")))
        report = self.analyze("a.json", status=3)
        self.assertIn("event 2", report["problems"][0]["message"])
        self.assertEqual(report["compile"]["total_us"], 9000)

    def test_limits_give_a_refusal(self):
        begun = [{**span("Source", i, 0, "a.h"), "ph": "b"} for i in range(2000)]
        self.write("in/begun.json", trace(*begun))
        self.write("in/deep.json", '{"traceEvents":' + "[" * 5000)
        self.write("in/names.json", trace(*(span(f"{i:01000}", i, 1) for i in range(5000))))
        problems = self.analyze("in", status=3)["problems"]
        self.assertEqual([("limit" in row["message"]) for row in problems], [True] * 3)

    def test_a_deep_include_chain_is_cut(self):
        self.write("a.json", trace(*(span("Source", i, 2 * (3000 - i), f"{i}.h")
                                     for i in reversed(range(3000)))))
        chains = {row["header"]: row["chain"] for row in self.table("a.json", "include_chains")}
        self.assertEqual(chains["2.h"], "0.h > 1.h")
        self.assertEqual(chains["2999.h"], " > ".join(f"{i}.h" for i in range(32)) + " > ...")

    def test_a_formula_stays_text_in_csv(self):
        self.write("a.json", trace(span("Source", 1, 2, '=HYPERLINK("x"),a.h')))
        output = self.optmill("query", "a.json", "--table", "headers", "--format", "csv").stdout
        self.assertEqual(next(csv.DictReader(io.StringIO(output)))["header"],
                         '\'=HYPERLINK("x"),a.h')


@needs_shared
class SharedTraces(TraceCase):
    def test_every_version(self):
        listed = {"14/loops": (120, 38485), "19/loops": (172, 41594), "22/loops": (184, 54082),
                  "14/shapes": (827, 32612), "19/shapes": (1165, 20270), "22/shapes": (1202, 40192)}
        for name, expected in listed.items():
            path = SHARED / f"data/stats/llvm-{name}.json"
            summary = self.analyze(path, "--format", "json")["compile"]
            self.assertEqual((summary["events"], summary["total_us"]), expected)
            self.assertEqual([row["file"][:4] for row in self.table("out", "compile_files")],
                             ["src/"])
            self.assertFalse([row for row in self.table("out", "compile_functions")
                              if "/" in row["function"] or " " in row["function"]])

    def test_other_producers(self):
        for name, events in (("llvm-22/verbose.json", 195), ("llvm-22/app.time-trace", 267),
                             ("llvm-22/opt-trace.json", 152),
                             ("other/sum.llvm_timings.json", 1125)):
            summary = self.analyze(SHARED / "data/stats" / name, "--format", "json")["compile"]
            self.assertEqual((summary["traces"], summary["events"]), (1, events))
            self.assertTrue(summary["total_us"] and summary["optimizer_us"], name)

    def test_cases(self):
        cases = SHARED / "cases/remarks"
        summary = self.analyze(cases / "trace-headers")["compile"]
        self.assertEqual((summary["traces"], summary["total_us"]), (2, 18000))
        self.assertEqual(self.costs("out", "headers", "header"),
                         {"outer.h": (10000, 4000, 2), "inner.h": (6000, 6000, 2)})
        nested = cases / "trace-nested"
        self.assertEqual(self.costs(nested, "template_families", "family"),
                         {"List<>": (6000, 6000, 3)})
        self.assertEqual([row["self_us"] for row in self.table(nested, "templates")],
                         [3000, 2000, 1000])
        report = self.analyze(cases / "trace-among-json", status=3)
        self.assertEqual((report["compile"]["traces"], report["compile"]["total_us"]), (2, 18000))
        self.assertEqual([Path(row["path"]).name for row in report["problems"] + report["skipped"]],
                         ["cut.json"])
