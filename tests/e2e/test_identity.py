"""Which file, and which function, is this? Every command and view must give the one answer."""
import json
import re
from collections import Counter

from profile_support import guid
from site_support import SiteCase, remark, route
from support import DATA, Case, tool

SUFFIXES = [".llvm.123", ".__uniq.456", ".cold", ".cold.1", ".part.0", ".isra.0", ".constprop.0",
            ".lto_priv.0", ".localalias", ".specialized.1", ".argelim", ".argprom", ".retelim",
            ".__part.1", ".7", ".isra.0.cold"]

TWICE = """static inline int twice(const int *p, int *q) { *q = *p; outside(); return *p + *q; }
"""
HELPER = """#include "twice.h"
static __attribute__((noinline)) int helper(int *{0}_items, int n)
{{
    int {0}_sum = {1};
#line 1 "include/unset.inc"
    int never_set;
#line 5 "{0}/{0}.c"
    for (int i = 0; i < n; i++)
        {0}_sum += twice({0}_items + i, {0}_items);
    return {0}_sum;
}}
int run_{0}(int *p, int n) {{ return helper(p, n); }}
"""


def build(folder, *flags):
    """Two files, each with a static `helper`, that reach one header by different paths."""
    for name, text in {"include/twice.h": "void outside(void);\n" + TWICE,
                       "a/a.c": HELPER.format("a", "0"),
                       "b/b.c": HELPER.format("b", "(outside(), outside(), n * n)")}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "build").mkdir(exist_ok=True)
    for name in "ab":
        tool("clang-22", "-O2", "-g", "-fsave-optimization-record", f"-I{name}/../include", *flags,
             "-c", f"{name}/{name}.c", "-o", f"build/{name}.o", cwd=folder)


class Files(Case):
    def setUp(self):
        super().setUp()
        build(self.dir, "-ftime-trace", "-ftime-trace-granularity=0")

    def files(self, *arguments):
        return Counter(row["file"] for row in self.query("build", *arguments) if row["file"])

    def test_every_table_and_format_has_the_one_path(self):
        self.optmill("analyze", "build", "-o", "out", "--format", "json,text,sarif,markdown")
        texts = [path.read_text() for path in (self.dir / "out").glob("report.*")]
        texts += [self.optmill("query", "out", "--table", table["name"], "--format", "csv").stdout
                  for table in self.query("out", "--list-tables")]
        self.assertNotIn("/../", "".join(texts))
        self.assertEqual(set(self.files()), {"a/a.c", "b/b.c", "include/twice.h"})
        self.assertEqual([(row["header"], row["count"]) for row in self.query(
            "out", "--table", "headers")], [("include/twice.h", 2)])
        self.assertEqual([(row["file"], row["inlined_copies"]) for row in self.query(
            "out", "--table", "location_functions", "--function", "twice")],
            [("include/twice.h", 2)])

    def test_a_filter_matches_the_path_and_the_compilers_spelling(self):
        spelled = (self.dir / "build/a.opt.yaml").read_text().count(
            "\nDebugLoc:        { File: 'a/../include/twice.h'")
        rows = self.query("build", "--path", r"^a/\.\./")
        self.assertEqual(sum(row["count"] for row in rows), spelled)
        others = self.files("--exclude-path", r"^a/\.\./")["include/twice.h"]
        self.assertEqual(self.files("--path", r"^b/\.\./"), {"include/twice.h": others})
        self.assertEqual(self.files("--path", "^include/"), {"include/twice.h": len(rows) + others})
        for table in "headers", "location_functions":
            self.assertEqual(len(self.query("build", "--table", table, "--path", r"^b/\.\./")), 1)

    def test_snapshots_and_stand_ins_keep_llvms_spelling_and_counts(self):
        report = self.analyze("build")
        self.write("none/a.opt.yaml", remark("z.c", 1))
        self.optmill("opt-diff", "none", "out/results.optmill", "-o", "added.yaml")
        self.assertIn("b/../include/twice.h", (self.dir / "added.yaml").read_text())
        printed = self.optmill("opt-stats", "build").stdout
        total = re.search(r"Total number of remarks\s+(\d+)", printed)
        self.assertEqual(int(total[1]), report["remarks"]["unique"])

    def test_a_source_is_found_through_a_linked_folder(self):
        self.write("real/x.h", "int the_real_one;\n")
        self.write("x.h", "int another;\n")
        (self.dir / "real/sub").mkdir()
        (self.dir / "link").symlink_to("real/sub")
        self.write("r/a.opt.yaml", remark("link/../x.h", 1))
        self.analyze("r")
        self.assertIn("the_real_one", (self.dir / "out/site/data/sources-0.js").read_text())


class Namesakes(SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        build(cls.home)
        cls.publish({"p.proftext": ":ir\na/a.c;helper\n1\n1\n900\n\nb/b.c;helper\n2\n1\n7\n"})

    def text(self):
        return " ".join(self.texts("main"))

    def test_each_has_its_own_page_size_and_hotness(self):
        sizes = {row["file"]: row["size"] for row in self.query(
            self.home / "out", "--table", "function_sizes", "--function", "^helper$")}
        self.assertNotEqual(sizes["a/a.c"], sizes["b/b.c"])
        for own, other, hotness in ("a", "b", 900), ("b", "a", 7):
            self.open(route("function", name=f"{own}/{own}.c;helper", show="all"))
            self.assertEqual(self.texts("h1"), ["helper"])
            self.assertIn(f"{sizes[f'{own}/{own}.c']} B", self.texts(".tile b"))
            self.assertEqual(self.texts(".tile b")[0], str(hotness))
            places = " ".join(self.texts(".remark .where"))
            self.assertIn(f"{own}.c", places)
            self.assertNotIn(f"{other}.c", places)
            self.assertIn(f"{other}/{other}.c", self.texts(".namesakes a"))

    def test_details_hold_one_functions_variables(self):
        for fragment in "", route("table", name="location_functions"):
            self.open(fragment)
            self.click("main:not([hidden]) a.drill[href*='variables'][href*='a.c%3Bhelper']")
            self.assertIn("a_", self.text())
            self.assertIn("include/unset.inc", self.text())
            self.assertNotIn("b_", self.text())

    def test_what_the_inputs_do_not_tell_is_said(self):
        self.open(route("function", name="helper", show="all"))
        self.assertIn("2 functions have this name, in a/a.c, b/b.c", self.text())
        self.assertEqual({place.split(":")[0] for place in self.texts(".remark .where")},
                         {"include/twice.h"})

    def test_remarks_alone_tell_them_apart(self):
        self.analyze(*self.home.glob("build/*.yaml"))
        self.browser.load(self.dir / "out/index.html", route("functions", q="helper"))
        self.browser.settle()
        self.assertEqual(sorted(self.texts("tbody .place")), ["a/a.c:3", "b/b.c:3"])

    def test_a_header_reached_from_two_folders_holds_one_function(self):
        self.write("r.opt.yaml", "".join(
            remark(path, 3, "inlined", kind="Analysis", topic="prologepilog/StackSize", column=0)
            for path in ("../include/x.h", "/project/include/x.h")))
        self.analyze("r.opt.yaml")
        self.browser.load(self.dir / "out/index.html", route("functions"))
        self.browser.settle()
        self.assertEqual(self.texts("tbody .name"), ["inlined"])


class Crates(Case):
    BUILT = DATA / "crates/built"
    APP, DEP = "_RNvCs1_3app3run", "_RNvCs2_3dep4fold"

    def lines(self, *inputs):
        found = {}
        for row in self.query(*inputs):
            found.setdefault(row["file"], set()).add(row["line"])
        return found

    def test_a_dependencys_lines_are_in_its_own_file(self):
        dependency = "/home/.cargo/registry/dep/src/lib.rs"
        self.assertEqual(self.lines(self.BUILT),
                         {"src/lib.rs": {1, 2, 3}, dependency: {4, 12, 14, 15, 16}})
        sizes = self.query(self.BUILT, "--table", "function_sizes")
        self.assertEqual({row["file"] for row in sizes}, {"src/lib.rs", dependency})
        self.assertEqual(len(self.query(self.BUILT, "--path", "^src/lib.rs")), 8)

    def test_the_projects_source_is_not_shown_for_it(self):
        self.optmill("analyze", self.BUILT, "-o", "out", "--source-dir", DATA / "crates/app")
        sources = (self.dir / "out/site/data/sources-0.js").read_text()
        self.assertEqual(sources.count("pub fn digest"), 1)

    def test_without_objects_it_says_so(self):
        inputs = list(self.BUILT.glob("*.yaml"))
        self.assertEqual(set(self.lines(*inputs)), {"[app]/src/lib.rs", "[dep]/src/lib.rs"})
        self.assertIn("give the build's object files too",
                      self.analyze(*inputs)["skipped"][0]["reason"])

    def inlined(self, host, callee, line, host_line, callee_line):
        return remark("src/lib.rs", line, host, ("Callee", callee, "src/lib.rs", callee_line),
                      ("Caller", host, "src/lib.rs", host_line), " at callsite ", host, ":",
                      ("Line", str(line - host_line)), kind="Passed", topic="inline/Inlined")

    def test_inlined_lines_go_to_the_crate_that_wrote_them_or_to_none(self):
        for app, dep in (self.APP, self.DEP), ("_ZN3app3run17h0123456789abcdefE",
                                               "_ZN3dep4fold17h0123456789abcdefE"):
            def load(line):
                return remark("src/lib.rs", line, app, topic="gvn/LoadClobbered")

            later = remark("src/lib.rs", 60, app.replace("run", "end"), column=0, kind="Analysis",
                           topic="prologepilog/StackSize")
            self.write("r.opt.yaml", self.inlined(app, dep, 12, 10, 50) + later + load(14) +
                       load(55) + load(70))
            self.assertEqual(self.lines("r.opt.yaml"), {
                "[app]/src/lib.rs": {12, 14, 60}, "[dep]/src/lib.rs": {70}, "[?]/src/lib.rs": {55}})

    def test_the_standard_librarys_hash_map_is_not_the_projects(self):
        self.write("r.opt.yaml", remark("src/map.rs", 258, self.APP, topic="gvn/LoadClobbered") +
                   remark("src/map.rs", 214, "_RNvNtCs3_9hashbrown3map4hash", column=0))
        self.assertEqual(self.lines("r.opt.yaml"), {"[hashbrown]/src/map.rs": {214, 258}})


class Suffixes(Case):
    """Each join, with each suffix on either side. Function N has suffix N."""
    PLAIN = [f"f{n}" for n in range(len(SUFFIXES))]
    MARKED = [name + suffix for name, suffix in zip(PLAIN, SUFFIXES)]
    EITHER_SIDE = (PLAIN, MARKED), (MARKED, PLAIN)

    def compile(self, names):
        self.write("a.c", "".join(f'int g{n}(int) __asm__("{name}"); int g{n}(int x)\n'
                                  f"{{ return x * {n + 2}; }}\n" for n, name in enumerate(names)))
        tool("clang-22", "-O1", "-g", "-c", "a.c", cwd=self.dir)

    def profile(self, names):
        self.write("p.prof", "".join(f"{name}:{100 + n}:1\n 1: {100 + n}\n"
                                     for n, name in enumerate(names)))

    def test_remarks_take_hotness_from_either_kind_of_profile(self):
        for remarked, profiled in self.EITHER_SIDE:
            self.write("r.opt.yaml", "".join(remark("a.c", n + 1, name)
                                             for n, name in enumerate(remarked)))
            self.profile(profiled)
            self.write("p.proftext", ":ir\n" + "".join(f"{name}\n1\n1\n{100 + n}\n\n"
                                                       for n, name in enumerate(profiled)))
            for profile in "p.prof", "p.proftext":
                self.assertEqual([row["hotness"] for row in self.query("r.opt.yaml", profile)],
                                 [100 + n for n in range(len(SUFFIXES))])

    def test_samples_find_their_lines_and_are_not_stale(self):
        for built, profiled in self.EITHER_SIDE:
            self.compile(built)
            self.profile(profiled)
            rows = self.query("a.o", "p.prof", "--table", "hot_lines")
            self.assertEqual(sorted((row["line"], row["samples"]) for row in rows),
                             [(2 * n + 2, 100 + n) for n in range(len(SUFFIXES))])
            # The compiler would not use a unique name's samples for a function without one.
            self.assertEqual([row["function"] for row in self.query(
                "a.o", "p.prof", "--table", "stale_functions")],
                [name for name in profiled if "__uniq" in name])

    def test_hashed_names_are_recovered(self):
        self.compile(self.MARKED)
        self.profile(self.PLAIN)
        tool("llvm-profdata-22", "merge", "--sample", "--extbinary", "--use-md5", "p.prof", "-o",
             "p.md5", cwd=self.dir)
        hashed = self.query("p.md5", "--table", "hot_functions")
        self.assertEqual({row["function"] for row in hashed}, {str(guid(f)) for f in self.PLAIN})
        named = self.query("a.o", "p.md5", "--table", "hot_functions")
        self.assertEqual({row["function"] for row in named}, set(self.PLAIN))

    def test_builds_are_compared(self):
        for old, new in self.EITHER_SIDE:
            for side, names, kind in ("old", old, "Passed"), ("new", new, "Missed"):
                self.write(f"{side}/r.opt.yaml", "".join(
                    remark("a.c", n + 1, name, ("Callee", name), kind=kind, topic="inline/X")
                    for n, name in enumerate(names)))
            self.optmill("diff", "old", "new", "-o", "d")
            lost = json.loads((self.dir / "d/diff.json").read_text())["remarks"]["lost"]
            self.assertEqual({row["function"] for row in lost}, set(new))


class Passes(Case):
    def test_every_inliner_inlines_to_the_findings_and_to_comparisons(self):
        body = remark("a.c", 1, "g", kind="Analysis", topic="prologepilog/StackSize", column=0)
        for name in "inline always-inline module-inline sample-profile-inline sil-inliner".split():
            for side, kind, what in ("old", "Passed", "Inlined"), ("new", "Missed", "TooCostly"):
                self.write(f"{side}/r.opt.yaml", body + remark(
                    "a.c", 5, "f", ("Callee", "g", "a.c", 1), kind=kind, topic=f"{name}/{what}"))
            self.assertEqual(self.analyze("new")["findings"][0]["cause"], "inline-too-costly")
            self.assertIn("g no longer inlined", self.optmill("diff", "old", "new").stdout)
