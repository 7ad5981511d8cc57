"""Each piece of advice works: following it takes away the finding and the remark."""
import os
import re
import shutil
import subprocess
import unittest
from collections import defaultdict

from advice_cases import CLANG, EXAMPLES, GCC, Remedy
from support import ROOT, Case, tool

RECORD = ["-g", "-fsave-optimization-record"]
OWN_WORDS = {CLANG: ["-O2", "-Rpass=.*", "-Rpass-missed=.*", "-Rpass-analysis=loop-vectorize",
                     "-fno-caret-diagnostics"],
             GCC: ["-O3", "-fopt-info-inline-vec-optimized-missed"]}
VECTORIZED = "vectorized loop|loop vectorized"


def read_advice():
    """The advice of each cause, from the table itself, so that a new row needs a new proof."""
    table = (ROOT / "coordinator/analysis/remarks/causes.c").read_text()
    table = re.sub(r'"\n\s*"', "", table)
    return dict(re.findall(r'= \{\n\s*"([a-z-]+)".*?"([^"]*)"\},\n', table, re.S))


ADVICE = read_advice()
PROVED = [(example.cause, remedy.words) for example in EXAMPLES for remedy in example.remedies]


def proves(cause, *pieces):
    """Says which words of a cause's advice a test follows."""
    PROVED.extend((cause, words) for words in pieces)
    return lambda test: test


class AdviceCase(Case):
    def findings(self, *paths, **options):
        return self.analyze(*paths, "--format", "json", "-j1", **options)["findings"]

    def causes(self, *paths, **options):
        return [finding["cause"] for finding in self.findings(*paths, **options)]

    def build(self, folder, sources, *flags, compiler=CLANG, link=None):
        """Compile in a fresh folder. `link` holds the flags for linking, if there is to be any."""
        shutil.rmtree(self.dir / folder, ignore_errors=True)
        for name, text in sources.items():
            self.write(f"{folder}/{name}", text)
        units = [name for name in sources if not name.endswith(".h")]
        tool(compiler, *flags, "-c", *units, cwd=self.dir / folder)
        if link is not None:
            linker = ["-fuse-ld=lld"] * (compiler == CLANG)
            tool(compiler, "-O2", *linker, *link, *(name.split(".")[0] + ".o" for name in units),
                 "-o", "app", cwd=self.dir / folder)
        return folder


class SingleFiles(AdviceCase):
    def variant(self, name, example, remedy):
        source = example.source
        for old, new in remedy.edits.items():
            self.assertIn(old, source)
            source = source.replace(old, new)
        source = re.sub(r"\b(f|g|h|g2|rare)(?=\()|struct \w+", rf"\g<0>_{name}", source)
        self.write(f"{name}.c", source + "\n")
        return f'#include "{name}.c"\n'

    def compile_all(self):
        """What the compiler says of each variant. Those with the same flags share a compile."""
        units, said = defaultdict(str), defaultdict(str)
        for i, example in enumerate(EXAMPLES):
            for j, remedy in enumerate([Remedy(""), *example.remedies]):
                flags = f"{example.flags} {remedy.flags}".split()
                units[(example.compiler, *flags)] += self.variant(f"e{i}r{j}", example, remedy)
        for number, ((compiler, *flags), source) in enumerate(units.items()):
            done = subprocess.run([compiler, *OWN_WORDS[compiler], *RECORD, *flags, "-c",
                                   self.write(f"unit{number}.c", source).name],
                                  cwd=self.dir, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)
            for line in re.finditer(r"(?m)^(?:\./)?e(\d+)r(\d+)\.c:.*\n", done.stderr):
                said[int(line[1]), int(line[2])] += re.sub(r"_e\d+r\d+", "", line[0])
        return said

    def test_the_finding_and_the_remark_go(self):
        said = self.compile_all()
        found = {(finding["cause"], place["file"].removeprefix("./"), place["line"])
                 for finding in self.findings(".") for place in finding["places"]}
        for i, example in enumerate(EXAMPLES):
            with self.subTest(example.cause, compiler=example.compiler):
                self.assertRegex(said[i, 0], example.remark)
                lines = [line for *key, line in found if key == [example.cause, f"e{i}r0.c"]]
                self.assertTrue(lines, said[i, 0])
            for j, remedy in enumerate(example.remedies, 1):
                with self.subTest(example.cause, compiler=example.compiler, advice=remedy.words):
                    self.assertNotRegex(said[i, j], example.remark)
                    left = [line for *key, line in found if key == [example.cause, f"e{i}r{j}.c"]]
                    self.assertEqual(len(left), remedy.moved)
                    if example.cause.startswith("loop-"):
                        self.assertRegex(said[i, j], VECTORIZED)


MAIN = """#include "lib.h"
int main(int argc, char **argv) {
    int sum = 0;
    for (int i = 0; i < argc * 100000; i++)
        sum = scale(sum + i);
    return sum == 42;
}
"""
SCALE = "int scale(int x) { return x * 3 ^ x >> 4; }\n"
TWO_FILES = {"main.c": MAIN, "lib.h": "int scale(int);\n", "lib.c": SCALE}


class WholePrograms(AdviceCase):
    def remarks(self, folder):
        return "".join(path.read_text() for path in (self.dir / folder).glob("*.yaml"))

    def assert_scale_inlined(self, folder):
        self.assertRegex(self.remarks(folder), r"Name: +Inlined\n(.+\n){3,6}  - Callee: +scale\n")
        self.assertFalse([cause for cause in self.causes(folder)
                          if cause.startswith(("call-", "setup-"))])

    @proves("call-across-files", "`-flto`", "`-flto=thin`", "`static inline` in a header")
    def test_calls_across_files(self):
        self.assertIn("call-across-files", self.causes(self.build("b", TWO_FILES, "-O2", *RECORD)))
        for lto in "-flto", "-flto=thin":
            self.assert_scale_inlined(self.build("b", TWO_FILES, "-O2", *RECORD, lto,
                                                 link=[lto, *RECORD]))
        inline = {"main.c": MAIN, "lib.h": "static inline " + SCALE}
        self.assert_scale_inlined(self.build("b", inline, "-O2", *RECORD))

    def test_calls_across_files_by_gcc(self):
        self.build("b", TWO_FILES, "-O2", *RECORD, compiler=GCC)
        self.assertIn("call-across-files", self.causes("b"))
        self.build("b", TWO_FILES, "-O2", *RECORD, "-flto", compiler=GCC, link=["-flto", *RECORD])
        self.assertNotIn("scale", tool("nm", self.dir / "b/app"))
        self.assertNotIn("call-across-files", self.causes("b"))

    @proves("call-not-imported", "`-Wl,-mllvm,-import-instr-limit=1000`", "`-flto=full`",
            "compiled with `-flto` too")
    def test_calls_that_lto_leaves_out(self):
        # Too many instructions to import, but they fold away once the argument is known.
        body = "".join(f"if (k == {i}) t[{i}] += x * {i + 2};\n" for i in range(1, 30))
        large = {"main.c": MAIN.replace("sum + i", "sum + i, 0"), "lib.h": "int scale(int, int);\n",
                 "lib.c": f"int t[30];\nint scale(int x, int k) {{\n{body}return x * 3; }}\n"}
        thin = ["-flto=thin", *RECORD]
        causes = self.causes(self.build("b", large, "-O2", *thin, link=thin))
        self.assertIn("call-not-imported", causes)
        self.assertNotIn("call-across-files", causes)
        self.assert_scale_inlined(self.build("b", large, "-O2", *thin,
                                             link=[*thin, "-Wl,-mllvm,-import-instr-limit=1000"]))
        full = ["-flto=full", *RECORD]
        self.assert_scale_inlined(self.build("b", large, "-O2", *full, link=full))
        for lib_flags, left_out in (RECORD, True), (full, False):
            self.build("b", TWO_FILES, "-O2", *full)
            tool(CLANG, "-O2", *lib_flags, "-c", "lib.c", cwd=self.dir / "b")
            tool(CLANG, "-O2", *full, "-fuse-ld=lld", "main.o", "lib.o", cwd=self.dir / "b")
            self.assertEqual("call-not-imported" in self.causes("b"), left_out)

    @proves("other", "`optmill query`, giving `--pass` and `--name`")
    @proves("loop-other", "`optmill query`, giving `--pass` and `--name`")
    def test_uncommon_causes_can_be_listed(self):
        self.build("b", {"a.c": """void f(int *a, int n) {
            #pragma clang loop unroll(full)
            for (int i = 0; i < n; i++) a[i] = a[i] * 3;
        }
        typedef int pair __attribute__((vector_size(8)));
        void g(pair *a, int n) { for (int i = 0; i < n; i++) a[i] *= a[i]; }"""}, "-O2", *RECORD)
        found = [finding for finding in self.findings("b") if finding["cause"].endswith("other")]
        self.assertEqual({finding["cause"] for finding in found}, {"other", "loop-other"})
        for finding in found:
            pass_, name = re.search("`(.*)/(.*)`", finding["title"]).groups()
            rows = self.query("b", "--pass", pass_, "--name", name)
            self.assertIn(finding["function"], [row["function"] for row in rows])


class SetUp(AdviceCase):
    def assert_mended(self, cause, before, after):
        """Each of `before` and `after` builds the folder b."""
        before()
        self.assertIn(cause, self.causes("b"))
        after()
        self.assertFalse([cause for cause in self.causes("b") if cause.startswith("setup-")])

    def with_flags(self, *flags, **options):
        return lambda: self.build("b", TWO_FILES, *flags, **options)

    @proves("setup-no-remarks", "`-fsave-optimization-record`")
    def test_no_remarks(self):
        for compiler in CLANG, GCC:
            self.assert_mended("setup-no-remarks", self.with_flags("-O2", "-g", compiler=compiler),
                               self.with_flags("-O2", *RECORD, compiler=compiler))

    @proves("setup-objects-without-remarks", "`-fsave-optimization-record`", "`CCACHE_DISABLE=1`")
    @proves("setup-stale-remarks", "`CCACHE_DISABLE=1`")
    def test_a_compiler_cache(self):
        def build(*texts, clean=False, **variables):
            environment = {name: value for name, value in os.environ.items()
                           if name != "CCACHE_DISABLE"}
            self.build("b", TWO_FILES, "-O2", *RECORD)
            for text in texts:
                self.write("b/lib.c", text)
                if clean:
                    (self.dir / "b/lib.opt.yaml").unlink(missing_ok=True)
                tool("ccache", CLANG, "-O2", *RECORD, "-c", "lib.c", cwd=self.dir / "b",
                     env={**environment, "CCACHE_DIR": str(self.dir / "cache"), **variables})

        texts = SCALE, SCALE + "int more(void) { return 1; }\n", SCALE
        for cause, clean in ("setup-stale-remarks", False), ("setup-objects-without-remarks", True):
            self.assert_mended(cause, lambda clean=clean: build(*texts, clean=clean),
                               lambda clean=clean: build(*texts, clean=clean, CCACHE_DISABLE="1"))

    @proves("setup-no-debug-info", "`-g`")
    def test_no_debug_information(self):
        self.assert_mended("setup-no-debug-info",
                           self.with_flags("-O2", "-fsave-optimization-record"),
                           self.with_flags("-O2", *RECORD))

    @proves("setup-not-optimized", "`-O2`")
    def test_not_optimized(self):
        one_file = {"main.c": MAIN, "lib.h": SCALE}
        self.assert_mended("setup-not-optimized", lambda: self.build("b", one_file, *RECORD),
                           lambda: self.build("b", one_file, "-O2", *RECORD))

    @proves("setup-no-link-remarks", "`-fsave-optimization-record` to the link", "`*opt.ld.yaml*`",
            "`*.ltrans*`")
    def test_no_link_remarks(self):
        for compiler, lto, files in [(CLANG, "-flto=thin", "*opt.ld.yaml*"),
                                     (GCC, "-flto", "*.ltrans*")]:
            self.assert_mended("setup-no-link-remarks", *(
                self.with_flags("-O2", lto, *RECORD, compiler=compiler, link=[lto, *flags])
                for flags in ([], RECORD)))
            self.assertTrue(list((self.dir / "b").glob(files)))

    def train(self, sources):
        self.build("t", sources, "-O2", "-fprofile-generate", link=["-fprofile-generate"])
        tool(self.dir / "t/app", env={"LLVM_PROFILE_FILE": str(self.dir / "t/run.profraw")})
        tool("llvm-profdata-22", "merge", "t/run.profraw", "-o", "app.profdata", cwd=self.dir)

    @proves("setup-profile-mismatch", "`-fprofile-generate`", "`-fprofile-use`")
    def test_profile_that_matches_nothing(self):
        def use_profile_of(sources):
            self.train(sources)
            self.build("b", TWO_FILES, "-O2", *RECORD, f"-fprofile-use={self.dir}/app.profdata")
            shutil.copy(self.dir / "app.profdata", self.dir / "b")

        other = {"other.c": "int go(void) { return 0; }\n"
                            'int main(void) __attribute__((alias("go")));\n'}
        self.assert_mended("setup-profile-mismatch", lambda: use_profile_of(other),
                           lambda: use_profile_of(TWO_FILES))
        self.assertGreater(self.findings("b")[0]["hotness"], 0)

    @proves("setup-no-link-hotness", "`-fdiagnostics-show-hotness`")
    def test_a_profile_with_lto(self):
        sources = {**TWO_FILES, "lib.h": "extern int (*scale)(int);\n",
                   "lib.c": SCALE.replace("scale", "triple")
                   + "int (*volatile scale)(int) = triple;"}
        self.train(sources)
        use = ["-O2", *RECORD, f"-fprofile-use={self.dir}/app.profdata"]
        details = {finding["cause"]: finding["detail"]
                   for finding in self.findings(self.build("b", sources, *use))}
        self.assertIn("Cannot promote indirect call", details["call-across-files"])

        use.append("-flto=thin")
        self.assert_mended("setup-no-link-hotness", *(
            lambda link=link: self.build("b", sources, *use, link=link)
            for link in (use, [*use, "-fdiagnostics-show-hotness"])))
        self.assertIn("Promoted", "".join(path.read_text() for path in self.dir.glob("b/*.yaml")))
        self.assertFalse([cause for cause in self.causes("b") if cause.startswith("call-")])

    @proves("stale-profile", "`-fprofile-sample-use`")
    def test_stale_profile(self):
        def applied_to(name):
            profile = self.write("app.prof", f"main:9000:1\n 3: 4500\n 4: 4500\n"
                                             f"{name}:3000:3000\n 0: 3000\n")
            self.build("b", TWO_FILES, "-O2", *RECORD, f"-fprofile-sample-use={profile}",
                       "-Rpass-analysis=sample-profile")
            return "AppliedSamples" in (self.dir / "b/lib.opt.yaml").read_text()

        self.assertFalse(applied_to("old_scale"))
        stale = self.findings("b", "app.prof")[0]
        self.assertEqual((stale["cause"], stale["function"]), ("stale-profile", "old_scale"))
        self.assertIn("25%", stale["title"])
        self.assertTrue(applied_to("scale"))
        self.assertNotIn("stale-profile", self.causes("b", "app.prof"))

    @proves("lost-variables", "`-fextend-variable-liveness`", "`-O0`")
    def test_lost_variables(self):
        source = {"a.c": "int g(int);\nint f(void) {\nint a = g(1), b = g(a), c = g(b), d = g(c);\n"
                         + "g(0);\n" * 20 + "return 1;\n}\n"}
        self.assertIn("lost-variables", self.causes(self.build("b", source, "-O2", *RECORD)))
        for flag in "-fextend-variable-liveness", "-O0":
            self.assertNotIn("lost-variables",
                             self.causes(self.build("b", source, "-O2", *RECORD, flag)))


class CompileTime(AdviceCase):
    """Each case takes several times the 0.1 s that a finding needs, and its remedy far less."""

    def timed(self, sources, *flags):
        return self.causes(self.build("b", sources, "-ftime-trace", *flags))

    def assert_gone(self, causes, sources, *flags):
        """A busy machine can only lengthen a trace's times, so one clean run is proof."""
        self.assertTrue(any(causes.isdisjoint(self.timed(sources, *flags)) for _ in range(5)))

    @proves("slow-header", "only where it is needed", "`-x c++-header` and pass `-include-pch`")
    def test_slow_header(self):
        sources = {"big.h": "#ifndef BIG\n#define BIG\n#include <string>\n#endif\n",
                   "a.cc": '#include "big.h"\nint a;\n', "b.cc": '#include "big.h"\nint b;\n'}
        self.assertIn("slow-header", self.timed(sources))
        self.assert_gone({"slow-header"}, {**sources, "b.cc": "int b;\n"})
        header = self.write("big.h", sources["big.h"])
        tool(CLANG, "-x", "c++-header", header, "-o", self.dir / "big.pch")
        self.assert_gone({"slow-header"}, sources, "-include-pch", self.dir / "big.pch")

    @proves("slow-template", "`extern template`")
    def test_slow_template(self):
        header = """constexpr int burn(int n) { int s = 0; while (n--) s ^= n; return s; }
                    template <int N> int slow() { constexpr int s = burn(N); return s; }\n"""
        sources = {f"{name}.cc": f'#include "t.h"\nint {name}() {{ return slow<300000>(); }}\n'
                   for name in "ab"}
        self.assertIn("slow-template", self.timed({**sources, "t.h": header}))
        self.assert_gone({"slow-template"}, {
            **sources, "t.h": header + "extern template int slow<300000>();\n",
            "t.cc": '#include "t.h"\ntemplate int slow<300000>();\n'})

    @proves("slow-function", "Split it into smaller `noinline` functions",
            "`__attribute__((optnone, noinline))`")
    @proves("slow-file", "Split the file")
    def test_slow_function_and_file(self):
        def function(name, steps, attributes="noinline"):
            return f"__attribute__(({attributes})) void {name}(int *a, int *b) {{\n" + "".join(
                f"if (a[{i % 97}] > {i}) b[{i % 89}] += a[{i % 83}];\n" for i in steps) + "}\n"

        def optimizer_time():
            return self.query("b", "--table", "compile_functions")[0]["optimizer_us"]

        small = {f"{name}.c": f"int {name};\n" for name in "abc"}
        causes = self.timed({**small, "big.c": function("f", range(800))}, "-O2")
        self.assertIn("slow-function", causes)
        self.assertIn("slow-file", causes)
        slow = optimizer_time()
        parts = [function(f"f{i}", range(i, i + 10)) for i in range(0, 800, 10)]
        self.assert_gone({"slow-function", "slow-file"},
                         {f"p{i}.c": "".join(parts[i::4]) for i in range(4)}, "-O2")
        self.timed({"big.c": function("f", range(800), "optnone, noinline")}, "-O2")
        self.assertLess(optimizer_time(), slow / 4)


class Table(unittest.TestCase):
    def test_every_piece_of_advice_has_a_proof(self):
        self.assertGreater(len(ADVICE), 30)
        self.assertEqual(set(ADVICE), {cause for cause, _ in PROVED})
        for cause, words in PROVED:
            self.assertIn(words, ADVICE[cause])
        for cause, advice in ADVICE.items():
            followed = " ".join(words for proved, words in PROVED if proved == cause)
            for code in re.findall("`.*?`", advice):
                with self.subTest(cause):
                    self.assertIn(code, followed)

    def test_the_manual_lists_every_cause(self):
        listed = re.findall(r"(?m)^\| `([a-z-]+)` \|", (ROOT / "docs/findings.md").read_text())
        self.assertLessEqual(set(ADVICE), set(listed))
