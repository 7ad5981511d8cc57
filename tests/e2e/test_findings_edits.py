"""One edit is one finding, it opens what to edit, and its advice fits the code."""
import re
import shutil
import subprocess

from support import OPTMILL, SHARED, needs_shared, tool
from test_advice import CLANG, GCC, RECORD, AdviceCase
from test_findings import FindingsCase, clobbered, defined, inlined, invariant, remark

PAD = """struct out { char *buffer; unsigned long used; };
static inline __attribute__((always_inline)) void pad(struct out *o, int n) {
    while (n-- > 0)
        o->buffer[o->used++] = ' ';
}
__attribute__((noinline)) void first(struct out *o, int n) { pad(o, n); }
__attribute__((noinline)) void second(struct out *o, int n) { pad(o, n + 1); }
__attribute__((noinline)) void third(struct out *o, int n) { pad(o, n * 2); }
"""
PLAIN_PAD = PAD.replace("inline __attribute__((always_inline)) ", "")


class BuildCase(AdviceCase):
    def found(self, source, *flags, name="a.c", **options):
        return self.brief(self.build("b", {name: source}, "-O2", *RECORD, *flags, **options))

    def brief(self, *paths):
        return [(finding["cause"], finding["function"], finding["line"])
                for finding in self.findings(*paths)]

    def found_with_profile(self, source):
        self.build("t", {"a.c": source}, "-O2", "-fprofile-generate", link=["-fprofile-generate"])
        tool(self.dir / "t/app", env={"LLVM_PROFILE_FILE": str(self.dir / "run.profraw")})
        tool("llvm-profdata-22", "merge", "run.profraw", "-o", "app.profdata", cwd=self.dir)
        return [cause for cause, *_ in self.found(source, f"-fprofile-use={self.dir}/app.profdata")]

    def said(self):
        return (self.dir / "b/a.opt.yaml").read_text()


class OneEdit(BuildCase):
    def test_a_loop_inlined_into_three_callers(self):
        for source in PLAIN_PAD, PAD:
            self.assertEqual(self.found(source), [("load-in-loop", "pad", 4)])

    def test_gcc_names_the_helper_too(self):
        source = PLAIN_PAD.replace("o->used++] = ' '", "n] = *(volatile char *)o")
        self.assertEqual(self.found(source, "-O3", compiler=GCC), [("loop-volatile", "pad", 3)])

    def test_a_helper_that_repeats_a_load_is_to_blame_in_any_loop(self):
        self.assertEqual(self.found("""struct box { int size; void (*notify)(void); };
            static int measure(struct box *b) {
                int before = b->size;
                b->notify();
                return before + b->size;
            }
            int once(struct box *b) { return measure(b); }
            int often(struct box *b, int n) { int s = 0; while (n--) s += measure(b); return s; }
            """).count(("load-after-call", "measure", 5)), 1)
        lines = [place["line"] for finding in self.findings("b") for place in finding["places"]]
        self.assertEqual(lines.count(5), 1)

    def test_an_accessor_is_not_to_blame_for_its_callers_loops(self):
        found = self.found("""struct vec { int n, *d; };
            static int size(struct vec *v) { return v->n; }
            static void triple(struct vec *v) {
                for (int i = 0; i < size(v); i++)
                    v->d[i] *= 3;
            }
            void one(struct vec *v) { triple(v); }
            void two(struct vec *v) { triple(v + 1); }
            void clear(struct vec *v) {
                for (int i = 0; i < size(v); i++)
                    v->d[i] = i;
            }""")
        self.assertEqual(sorted(row[1:] for row in found if row[0] == "load-in-loop"),
                         [("clear", 11), ("triple", 5)])
        self.assertIn(("loop-exit", "triple", 4), found)

    def test_a_function_goes_on_after_its_lambda(self):
        found = self.found("""extern "C" void f(int *a, int *k, int n) {
                auto twice = [](int x) { return 2 * x; };
                for (int i = 0; i < n; i++)
                    a[i] = twice(a[i]) + *(volatile int *)k;
            }""", name="a.cc")
        self.assertEqual(found, [("loop-volatile", "f", 3)])

    def test_one_file_under_two_paths(self):
        self.write("b/lib.c", PLAIN_PAD)
        self.write("b/tests/t.c", '#include "../lib.c"\n')
        tool(CLANG, "-O2", *RECORD, "-c", "lib.c", cwd=self.dir / "b")
        alone = self.brief("b")
        tool(CLANG, "-O2", *RECORD, "-c", "tests/t.c", cwd=self.dir / "b")
        self.assertEqual(self.brief("b"), alone)

    def test_samples_are_summed_over_the_callers_and_counted_once(self):
        # `pad` has code of its own too, and `first` is also inlined into `fourth`.
        source = PLAIN_PAD.replace("static ", "").replace(
            "__attribute__((noinline)) void first", "void first") + """
            __attribute__((noinline)) void fourth(struct out *o, int n) { first(o, n); }
            void (*volatile all[])(struct out *, int) = {pad, first, second, third, fourth};
            char text[9000];
            int main(void) {
                for (int i = 0; i < 40000; i++)
                    all[i % 5](&(struct out){text, 0}, 4000);
            }"""
        self.build("b", {"a.c": source}, "-O2", *RECORD, link=[])
        if not shutil.which("perf") or subprocess.run(
                ["perf", "record", "-e", "cpu-clock:u", "-N", "-o", "perf.data", "b/app"],
                cwd=self.dir, capture_output=True).returncode:
            self.skipTest("perf cannot record here")
        lines = tool("perf", "script", "-F", "ip", "-i", "perf.data", cwd=self.dir)
        found = {finding["cause"]: finding for finding in self.findings("b", "perf.data")}
        sampled = {row["line"]: row["samples"]
                   for row in self.query("b", "perf.data", "--table", "hot_lines")
                   if row["function"] == "pad"}
        self.assertGreater(sampled[4], len(lines.split()) / 3)
        self.assertEqual((found["load-in-loop"]["function"], found["load-in-loop"]["hotness"]),
                         ("pad", sampled[4]))


class AdviceFits(BuildCase):
    def test_a_short_loop_is_not_told_to_leave_os(self):
        causes = self.found_with_profile("""
            __attribute__((noinline)) void copy(char *out, const char *from, unsigned len) {
                do { *out++ = *from++; *out++ = *from++; len -= 2; } while (len > 1);
            }
            char buffer[256];
            int main(int argc, char **argv) {
                for (int i = 0; i < 1000; i++) copy(buffer + 128, buffer, 5 + argc);
            }""")
        self.assertIn("OptForSize", self.said())
        self.assertNotIn("loop-size", causes)

    def test_lto_cannot_reach_a_pointer_to_the_c_library(self):
        causes = self.found_with_profile("""#include <stdlib.h>
            void (*release)(void *) = free;
            int main(void) { for (int i = 0; i < 100000; i++) release(malloc(16)); }""")
        self.assertIn("UnableToFindTarget", self.said())
        self.assertEqual(causes, ["load-in-loop"])

    def test_a_search_without_a_bound_has_two_obstacles(self):
        self.assertEqual(self.found("""int f(const char *p) {
            for (; *p; p++) if (*p == '/') return 1; else if (p[1] == '.') return 2;
            return 0; }"""), [])

    def test_a_call_in_a_loop_is_named_unless_it_is_a_librarys(self):
        self.found("""#include <cstdio>
            #include <string>
            #include <vector>
            int g(int), h(int);
            void librarys_loop() { std::vector<std::string> v(g(1)); h(v.size()); }
            void librarys_call(int n) { for (int i = 0; i < n; i++) puts(""); }
            void with_g(int *a, int n) { for (int i = 0; i < n; i++) a[i] = g(i); }
            void with_h(int *a, int n) { for (int i = 0; i < n; i++) a[i] = h(i); }
            """, name="a.cc")
        self.assertEqual([(finding["title"], finding["callee"], finding["line"])
                          for finding in self.findings("b") if finding["cause"].startswith("loop")],
                         [("A call to `g(int)` keeps 1 loop scalar", "_Z1gi", 7),
                          ("A call to `h(int)` keeps 1 loop scalar", "_Z1hi", 8)])

    def test_a_walk_of_a_tree_is_not_told_to_be_a_loop(self):
        self.found("""struct node { struct node *left, *right; };
            int list(struct node *p) { return p ? list(p->left) * 3 + 1 : 0; }
            int pair(struct node *p) { return p ? pair(p->left) * 3 - (pair(p->right) ^ 5) : 1; }
            void kids(struct node *p) { for (; p; p = p->right) kids(p->left); }
            int all(struct node *p) { kids(p); return list(p) + pair(p); }""")
        self.assertEqual([finding["callee"] for finding in self.findings("b")
                          if finding["cause"] == "inline-recursive"], ["list"])

    def test_global_constructors_run_once(self):
        self.found("__attribute__((noinline)) int g(int x) { return x * *(volatile int *)8; }\n"
                   "int a = g(1), b = g(2);\nint f() { return g(3) + 1; }", name="a.cc")
        (finding,) = self.findings("b")
        self.assertEqual([place["line"] for place in finding["places"]], [3])


class SeveralCompiles(BuildCase):
    SOURCE = """#ifdef __aarch64__
        #define BARRIER __asm__ volatile("")
        __attribute__((noinline))
        #else
        #define BARRIER
        #endif
        static int half(int x) { return x / 2; }
        int quarter(int x) { return half(x) / 2; }
        void scale(int *restrict a, const int *restrict b, int n) {
            for (int i = 0; i < n; i++) { BARRIER; a[i] = b[i] + 1; }
        }"""

    def compile_for(self, *targets):
        self.write("b/a.c", self.SOURCE)
        for target in targets:
            tool(CLANG, f"--target={target}-linux-gnu", "-O2", *RECORD, "-c", "a.c", "-o",
                 f"{target}.o", cwd=self.dir / "b")

    def test_success_for_one_target_hides_no_miss_for_another(self):
        self.compile_for("x86_64", "aarch64")
        self.assertEqual(self.brief("b"), [("loop-call", "scale", 10),
                                           ("inline-forbidden", "quarter", 8)])
        self.assertEqual(self.brief("b"), self.brief("b/aarch64.opt.yaml"))
        for finding in self.findings("b"):
            self.assertIn("(in 1 of the 2 compiles of this function)", finding["detail"])


class Heat(BuildCase):
    def test_a_line_without_samples_did_not_run(self):
        self.found("""struct buf { char *data; long used, size; void (*grow)(struct buf *); };
            char *reserve(struct buf *b, long n) {
                if (b->used + n <= b->size)
                    return b->data + b->used;
                b->grow(b);
                return b->data + b->used;
            }
            void fill(int *a, volatile int *k, int n) {
                do {
                    *a++ = *k;
                } while (--n);
            }""")
        self.write("a.prof", "reserve:2000:1000\n 1: 1000\n 2: 1000\nfill:99:1\n 2: 50\n 3: 49\n")
        self.assertEqual([(finding["cause"], finding["hotness"])
                          for finding in self.findings("b", "a.prof")],
                         [("loop-volatile", 50), ("load-after-call", 0)])
        self.assertEqual({row["function"]: row["hotness"]
                          for row in self.query("b", "a.prof", "--name", "StackSize")}["reserve"],
                         1000)


class WrittenRemarks(FindingsCase):
    def test_a_load_that_callers_miss_for_different_reasons_is_in_one_finding(self):
        report = self.report(clobbered("f", "v.h:2:1", "v.h:1:1", "store"),
                             invariant("g", "v.h:2:1"), invariant("h", "v.h:2:1"))
        self.assertEqual(self.brief(report, "cause", "count"), [("load-in-loop", 1)])

    def test_a_place_without_a_line_does_not_lead(self):
        report = self.report(invariant("f", "f.c:0:0", hotness=9),
                             invariant("f", "f.c:4:1", hotness=2))
        self.assertEqual(self.brief(report, "line", "hotness"), [(4, 11)])

    def test_a_helpers_loop_that_spills_in_each_caller(self):
        report = self.report(defined("helper", "f.c:20"), *(
            inlined(name, f"{name}.c:2:1", "helper")
            + remark("Missed regalloc LoopSpillReloadCopies", name, "f.c:22:3", ("NumSpills", 9))
            for name in "fgh"))
        self.assertEqual(self.brief(report, "cause", "function", "line"),
                         [("spills", "helper", 22)])

    def test_a_success_in_every_compile_makes_good(self):
        report = self.report(defined("f", "f.c:1"), *2 * [
            invariant("f", "f.c:4:1") + remark("Passed gvn LoadElim", "f", "f.c:4:1")],
            invariant("f", "f.c:5:1"), remark("Passed gvn LoadElim", "f", "f.c:5:1"))
        self.assertEqual(self.brief(report, "line", "count"), [(5, 1)])

    def test_a_link_for_each_of_two_programs_is_no_second_compile(self):
        report = self.report(defined("f", "f.c:1"), remark("Passed lto deadfunction", "x", None),
                             invariant("f", "f.c:5:1"),
                             remark("Passed gvn LoadElim", "f", "f.c:5:1"))
        self.assertEqual(report["findings"], [])


@needs_shared
class SharedCases(BuildCase):
    EXPECTED = {
        "bound-advice-without-bound": [("loop-sentinel", "count_quotes", 3)],
        "dotdot-path-twice": [("load-after-call", "measure", 5)],
        "indirect-call-to-libc": [("load-in-loop", "main", 5)],
        "one-loop-three-findings": [("load-in-loop", "pad", 4)],
        "optimized-but-quiet": [],
        "size-advice-at-o2": [("loop-call", "main", 11), ("inline-forbidden", "main", 12)],
        "two-targets": [("loop-call", "scale", 3)],
    }

    def test_each_gives_what_it_should(self):
        for name, expected in self.EXPECTED.items():
            with self.subTest(name):
                folder = shutil.copytree(SHARED / "cases/findings" / name, self.dir / name)
                script = re.search(r"(?s)command:(.*)  optmill analyze",
                                   (folder / "case.txt").read_text())[1]
                tool("sh", "-ec", script.replace("optmill ", f"'{OPTMILL}' "), cwd=folder)
                self.assertEqual(self.brief(folder / "build"), expected)
