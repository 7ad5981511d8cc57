"""Which differences between two real builds count as lost, gained and changed."""
import random
import re
import shutil

from diff_support import (KERNELS_C, PROJECT, SHAPES_CC, DiffCase, compile_tree, decisions, edit,
                          line_of)
from site_support import remark
from support import SHARED, needs_shared, scratch_folder, tool

NOINLINE = "__attribute__((noinline)) "
FIRST_LOOP = "    for (int i = 0; i < n; i++)\n        a[i] += b[i]; /* first */\n"
PLANTED = edit(KERNELS_C, "static int twice", NOINLINE + "static int twice",
               "b[i] *= a[i];", "b[i + 1] = b[i] * b[i] ^ a[i];",
               "long *restrict out, const long *restrict step", "long *out, const long *step")
DRIVER = """void note(int x) { (void)x; }
void three_loops(int *, int *, int), both(int *, int);
int three_calls(int);
long walk(long *, const long *, long);
int main(void)
{
    static int a[4001], b[4001];
    long out[8], step = 1;
    for (int i = 0; i < 50; i++)
        three_loops(a, b, 4000), both(a, 100), three_calls(i), walk(out, &step, 1L << 40);
}
"""


def disturb(text, seed):
    """Add comments and blank lines anywhere, and change the indentation."""
    choose = random.Random(seed)
    lines = []
    for line in text.split("\n"):
        while choose.random() < 0.3:
            lines.append(choose.choice(["", "// a remark", "/* two\n   lines */"]))
        lines.append(line.replace("    ", "  ") if seed % 2 else line)
    return "\n".join(lines)


class Decisions(DiffCase):
    @classmethod
    def setUpClass(cls):
        cls.root = scratch_folder(cls.addClassCleanup)
        cls.c = compile_tree(cls.root / "c", {"src/a.c": KERNELS_C})
        cls.cc = compile_tree(cls.root / "cc", {"src/a.cc": SHAPES_CC})

    def test_seeded_harmless_edits_under_another_root(self):
        old = self.build("old", PROJECT, absolute=True)
        for seed in range(4):
            with self.subTest(seed=seed):
                sources = {name: disturb(text, seed) for name, text in PROJECT.items()}
                self.assert_same(old, self.build(f"else/where{seed}", sources, absolute=True))

    def assert_planted(self, report, text, function=lambda name: name):
        lost = decisions(report)
        self.assertEqual([row for row in lost if row[0] == "inline"],
                         [("inline", "three_calls", "twice")] * 3)
        self.assertEqual([row[1] for row in lost if row[0] == "loop-vectorize"], ["three_loops"])
        self.assertIn(("licm", "walk", line_of(text, "*step +")), lost)
        self.assertEqual({row[1] for row in lost}, {"three_calls", "three_loops", "walk"})

    def test_planted_losses_among_harmless_edits(self):
        for seed in range(3):
            with self.subTest(seed=seed):
                text = disturb(PLANTED, seed)
                report = self.gate(self.c, self.build("new", text), status=1)
                self.assert_planted(report, text)
        reasons = {row["pass"]: row["reason"] for row in report["remarks"]["lost"]}
        self.assertIn("noinline", reasons["inline"])
        self.assertRegex(reasons["loop-vectorize"], "loop not vectorized: .")
        self.assertIn("may invalidate", reasons["licm"])
        self.assertEqual(report["causes"]["lost"][0]["title"], "twice no longer inlined")
        back = self.gate(self.dir / "new/build", self.c)
        self.assertEqual([row[:2] for row in decisions(back, "gained")],
                         [row[:2] for row in decisions(report)])

    def test_planted_losses_with_a_profile(self):
        profiled = {}
        for name, text in ("old", KERNELS_C), ("new", PLANTED):
            self.write("src/a.c", text)
            tool("clang-22", "-O2", "-fprofile-instr-generate", "src/a.c",
                 self.write("main.c", DRIVER), "-o", "train", cwd=self.dir)
            tool("./train", cwd=self.dir, env={"LLVM_PROFILE_FILE": "run.profraw"})
            tool("llvm-profdata-22", "merge", "run.profraw", "-o", "run.profdata", cwd=self.dir)
            profiled[name] = self.build(name, text, f"-fprofile-instr-use={self.dir}/run.profdata")
        report = self.gate(profiled["old"], profiled["new"], status=1)
        self.assert_planted(report, PLANTED)
        heats = [cause["hotness"] for cause in report["causes"]["lost"]]
        self.assertEqual(heats, sorted(heats, reverse=True))
        self.assertEqual(report["causes"]["lost"][0]["pass"], "loop-vectorize")
        hottest = report["remarks"]["lost"][0]["hotness"]
        for floor, status in (hottest, 1), (hottest + 1, 0), ("10%", 1):
            self.diff(*profiled.values(), f"--fail-on=lost-optimization={floor}", status=status)

    def test_one_call_of_several(self):
        text = "\n\n" + edit(KERNELS_C, "note(twice(x + 1));",
                             "\n    [[clang::noinline]] note(twice(x + 1));")
        (row,) = self.gate(self.c, self.build("new", text), status=1)["remarks"]["lost"]
        self.assertEqual((row["callee"], row["line"], row["old"]["line"]),
                         ("twice", line_of(text, "x + 1))"), line_of(KERNELS_C, "x + 1))")))

    def test_a_gain_does_not_hide_a_loss_in_the_same_function(self):
        chained = "a[i + 1] = a[i] * a[i] ^ b[i];"
        old = self.build("old", edit(KERNELS_C, "b[i] *= a[i];", chained))
        report = self.gate(old, self.build("new", edit(KERNELS_C, "a[i] += b[i];", chained)),
                           status=1)
        first = line_of(KERNELS_C, FIRST_LOOP)
        self.assertIn(("loop-vectorize", "three_loops", first), decisions(report))
        self.assertIn(("loop-vectorize", "three_loops", first + 4), decisions(report, "gained"))

    def test_deleted_and_added_code_is_no_loss(self):
        scalar_loop = "    for (int i = 0; i < n; i++)\n        note(i);\n"
        edits = {"loop and call": (FIRST_LOOP, "", "    note(twice(x + 1));\n", ""),
                 "function": (KERNELS_C[KERNELS_C.index("long walk"):], "", "    fill(a, n);\n",
                              ""),
                 "new misses": (FIRST_LOOP, scalar_loop + FIRST_LOOP, "    return twice(x + 2);",
                                "    [[clang::noinline]] note(twice(x + 9));\n"
                                "    return twice(x + 2);")}
        for name, pairs in edits.items():
            with self.subTest(name):
                self.assertEqual(
                    decisions(self.gate(self.c, self.build("new", edit(KERNELS_C, *pairs)))), [])

    def test_reordered_functions(self):
        head, twice, fill, tell, *rest = KERNELS_C.split("\n\n")
        text = "\n\n".join([head, twice, tell, fill, *reversed(rest)])
        self.assert_same(self.c, self.build("new", text))

    def test_another_reason_is_a_change(self):
        old = self.build("old", edit(KERNELS_C, "static int twice", NOINLINE + "static int twice"))
        text = edit(KERNELS_C, "static int twice(int x)\n{\n    return 2 * x + 1;\n}",
                    "int twice(int x);")
        report = self.gate(old, self.build("new", text))
        self.assertEqual([(row["callee"], row["old"]["name"], row["name"])
                          for row in report["remarks"]["changed"]],
                         [("twice", "NeverInline", "NoDefinition")] * 3)

    def test_a_pass_that_gives_up_in_silence(self):
        text = "void f(int *a) {\n  for (int i = 0; i < 3; i++)\n    a[a[i]] += i;\n}\n"
        report = self.gate(self.build("old", text), self.build("new", text, "-fno-unroll-loops"),
                           status=1)
        self.assertEqual(decisions(report), [("loop-unroll", "f", 2)])

    def test_a_vectorized_loop_that_is_now_unrolled_away(self):
        text = ("void f(char *to, const char *from, int n) {\n"
                "  for (int i = 0; i < n; i++)\n    to[i] = from[i] + 1;\n}\n")
        old, new = self.build("old", text), self.build("new", edit(text, "i < n", "i < 3"))
        self.assertIn("PartialUnrolled", (old / "a.opt.yaml").read_text())
        self.assertIn("FullyUnrolled", (new / "a.opt.yaml").read_text())
        self.assertEqual(decisions(self.gate(old, new)), [])
        scalar = self.build("scalar", text, "-fno-vectorize")
        self.assertEqual(decisions(self.gate(old, scalar, status=1)), [("loop-vectorize", "f", 2)])

    def test_a_loop_that_was_a_memset(self):
        text = "void g(void);\nvoid f(int *a, int n) {\n  while (n--)\n    *a++ = 0;\n}\n"
        old, new = self.build("old", text), self.build("new", edit(text, "= 0", "= 0, g()"))
        self.assertEqual(decisions(self.gate(old, new, status=1)), [("loop-delete", "f", 3)])
        self.assertEqual(decisions(self.gate(new, old), "gained"), [("loop-delete", "f", 3)])

    def test_a_loop_that_was_rewritten(self):
        text = edit(KERNELS_C, FIRST_LOOP, "    if (n > 9) {\n        while (--n > 9)\n"
                    "            a[n - 1] = a[n] * a[n];\n    }\n")
        self.assertIn(("loop-vectorize", "three_loops", line_of(text, "while (--n")),
                      decisions(self.gate(self.c, self.build("new", text), status=1)))

    def test_a_call_is_known_by_its_callee_though_another_took_its_place(self):
        def calls(name, *rows):
            return self.write(f"{name}.opt.yaml", "".join(
                remark("a.c", line, "f", ("Callee", callee), kind=kind, topic="inline/N")
                for line, (callee, kind) in enumerate(rows, 1)))
        report = self.gate(calls("old", ("g", "Passed")),
                           calls("new", ("h", "Passed"), ("g", "Missed")), status=1)
        self.assertEqual(decisions(report), [("inline", "f", "g")])

    def test_a_load_in_another_column_is_another_load_unless_all_moved(self):
        def remarks(name, call_columns, load_kind, load_column):
            rows = [("Missed", "inline", column, f"  - Callee: g{number}\n")
                    for number, column in enumerate(call_columns)]
            rows.append((load_kind, "gvn", load_column, "  - String: load\n"))
            return self.write(f"{name}.opt.yaml", "".join(
                f"--- !{kind}\nPass: {by}\nName: N\n"
                f"DebugLoc: {{ File: a.c, Line: {line}, Column: {column} }}\n"
                f"Function: f\nArgs:\n{arguments}...\n"
                for line, (kind, by, column, arguments) in enumerate(rows, 1)))
        old = remarks("old", [5, 5, 5, 5], "Passed", 21)
        self.assert_same(old, remarks("rewritten", [5, 5, 5, 12], "Missed", 35))
        for name, calls, load in (("edited", [5, 5, 5, 12], 21), ("wrapped", [5, 5, 5, 9], 25),
                                  ("reindented", [3, 3, 3, 3], 17)):
            with self.subTest(name):
                report = self.gate(old, remarks(name, calls, "Missed", load), status=1)
                self.assertEqual(decisions(report), [("gvn", "f", 5)])

    def test_renumbered_lambdas(self):
        extra = "    each(values, n, [](int value) { sink(-value); sink(value); });\n"
        text = edit(SHAPES_CC, "    int sum = 0;\n", "    int sum = 0;\n" + extra,
                    "    int most = 0;\n", "    int most = 0;\n" + extra)
        self.assert_same(self.cc, self.build("new", {"src/a.cc": text}))
        text = edit(SHAPES_CC, "{ sink(pad", NOINLINE + "{ sink(pad")
        report = self.gate(self.dir / "new/build", self.build("less", {"src/a.cc": text}), status=1)
        self.assertIn("$_1", report["causes"]["lost"][0]["callee"])

    def test_changed_parameters(self):
        text = edit(SHAPES_CC, "static int pad(int size)", NOINLINE + "static int pad(long size)")
        report = self.gate(self.cc, self.build("new", {"src/a.cc": text}), status=1)
        self.assertEqual(report["causes"]["lost"][0]["callee"], "_ZN8geometryL3padEl")

    def test_renamed_file_with_unique_suffixes(self):
        unique = "-funique-internal-linkage-names"
        old = self.build("old", {"src/a.cc": SHAPES_CC}, unique)
        self.assertIn(".__uniq.", (old / "a.opt.yaml").read_text())
        self.assert_same(old, self.build("new", {"lib/b.cc": SHAPES_CC}, unique))
        text = edit(SHAPES_CC, "static int pad", NOINLINE + "static int pad")
        report = self.gate(old, self.build("new", {"lib/b.cc": text}, unique), status=1)
        self.assertEqual((report["causes"]["lost"][0]["count"], report["problems"]), (2, []))
        self.assertEqual(report["remarks"]["lost"][0]["old"]["file"], "src/a.cc")

    def test_a_function_that_moved_to_another_file(self):
        cut = PLANTED.index("long walk")
        new = self.build("new", {"src/a.c": KERNELS_C[:KERNELS_C.index("long walk")],
                                 "src/walk.c": PLANTED[cut:]})
        self.assertEqual(decisions(self.gate(self.c, new, status=1)), [("licm", "walk", 6)])

    def test_thin_lto_and_its_loss(self):
        def linked(name, more):
            sources = {"a.c": more + "static " + NOINLINE + "int step(int x) { return x * 7; }\n"
                       "int next(int x) { return step(x) + 1; }\n",
                       "b.c": "int next(int);\nint main(int n) { return next(n); }\n"}
            build = self.build(name, sources, "-flto=thin")
            tool("clang-22", "-O2", "-flto=thin", "-fuse-ld=lld", "-fsave-optimization-record",
                 "a.o", "b.o", "-o", "app", cwd=build)
            return sources, build
        sources, old = linked("old", "")
        self.assertIn(".llvm.", "".join(path.read_text() for path in old.glob("*.thin.*")))
        _, new = linked("new", "int other;\n")
        self.assert_same(old, new)
        for path in new.glob("app*.yaml"):
            path.unlink()
        self.assertEqual(decisions(self.gate(old, new, status=3)), [])
        self.assertIn(("inline", "main", "next"),
                      decisions(self.gate(old, self.build("plain", sources), status=1)))

    def test_without_debug_information(self):
        def bare(name, build):
            text = re.sub(r" *DebugLoc:.*\n", "", (build / "a.opt.yaml").read_text())
            return self.write(f"{name}.opt.yaml", text)
        self.assert_same(bare("old", self.c), self.c / "a.opt.yaml")
        report = self.gate("old.opt.yaml", bare("new", self.build("new", PLANTED)), status=1)
        self.assertLessEqual({("inline", "three_calls", "twice"), ("licm", "walk", 0),
                              ("loop-vectorize", "three_loops", 0)}, set(decisions(report)))

    def test_gcc(self):
        old = self.build("old", KERNELS_C, "-O3", compiler="gcc")
        self.assert_same(old, self.build("new", disturb(KERNELS_C, 2), "-O3", compiler="gcc"))
        lost = decisions(self.gate(old, self.build("new", PLANTED, "-O3", compiler="gcc"),
                                   status=1))
        self.assertIn(("einline", "three_calls", "twice"), lost)
        self.assertIn(("vect", "three_loops"), [row[:2] for row in lost])

    @needs_shared
    def test_another_compiler_version(self):
        for version in "clang-14", "clang-19":
            report = self.diff(SHARED / "data/remarks" / version, SHARED / "data/remarks/clang-22")
            self.assertEqual([row for row in decisions(report) if row[0] == "inline"], [])

    def test_a_function_of_thousands_of_calls(self):
        def remarks(lines, missed):
            return "".join(
                f"--- !{'Missed' if call == missed else 'Passed'}\nPass: inline\nName: N\n"
                f"DebugLoc: {{ File: a.c, Line: {line}, Column: 3 }}\nFunction: f\nArgs:\n"
                f"  - Callee: g{call if call % 900 == 0 else call % 3}\n...\n"
                for line, call in enumerate(lines, 1))
        old = self.write("old.opt.yaml", remarks(range(6000), None))
        new = self.write("new.opt.yaml", remarks([*range(1000), *range(2100, 6000)], 4000))
        self.assertEqual(decisions(self.gate(old, new, status=1)), [("inline", "f", "g1")])

    def test_trees_reports_and_snapshots_agree(self):
        new = self.build("new", PLANTED)
        self.analyze(self.c, "--format", "json", out="old-report")
        self.analyze(new, "--format", "json", out="new-report")
        expected = self.diff(self.c, new)
        shutil.rmtree(new)
        report = self.diff("old-report", "new-report/results.optmill")
        self.assertEqual({**report, "old": "", "new": ""}, {**expected, "old": "", "new": ""})
