"""Where SARIF's results are put. `read_sarif` checks the rest of what GitHub demands."""
import json

from documents import read_sarif
from remark_support import remark
from support import Case, tool

MIX_C = """#ifdef WORSE
__attribute__((noinline))
#endif
static int clamp(int x) { return x > 9 ? 9 : x; }
int mix(int a, int b) { return clamp(a) + clamp(b); }
"""
TAIL_C = "int one(void) { return 1; }\nint two(void) { return 2; }\n"


class Places(Case):
    def compile(self, tree, folder, source, *flags):
        """Compile `source`, as spelled, in `folder` of a tree that has src/mix.c and src/tail.c."""
        self.write(f"{tree}/src/mix.c", MIX_C)
        self.write(f"{tree}/src/tail.c", TAIL_C)
        build = self.dir / tree / "build"
        build.mkdir(exist_ok=True)
        tool("clang-22", "-O2", "-g", "-fsave-optimization-record", *flags, "-c", source, "-o",
             build / f"{str(source).split('/')[-1]}.o", cwd=self.dir / tree / folder)

    def places(self, *arguments, **options):
        """Each rule's file."""
        out = self.dir / f"out-{arguments[0]}"
        self.optmill(*arguments, "-o", out, "--format", "sarif", **options)
        name = "diff.sarif" if arguments[0] == "diff" else "report.sarif"
        return {result["ruleId"]:
                result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
                for result in read_sarif(out / name)["results"]}

    def file_of(self, *arguments, **options):
        (file,) = set(self.places(*arguments, **options).values())
        return file

    def test_paths_are_the_repositorys_wherever_the_compiler_and_optmill_ran(self):
        for style, folder, source in [("meson", "build", "../src/mix.c"), ("make", "src", "mix.c"),
                                      ("cmake", "build", "{}/src/mix.c")]:
            top = self.dir / style
            self.compile(top / "base", folder, source.format(top / "base"))
            self.compile(top, folder, source.format(top), "-DWORSE")
            with self.subTest(style, repository=False):
                self.assertEqual(self.file_of("analyze", "build", cwd=top), "src/mix.c")
                self.assertEqual(self.file_of("analyze", top / "build", "--source-dir", top),
                                 "src/mix.c")
            (top / ".git").mkdir()
            for cwd, extra in (top, []), (top / "build", []), ("/", ["--source-dir", top / "src"]):
                with self.subTest(style, cwd=cwd):
                    self.assertEqual(self.file_of("diff", top / "base/build", top / "build", *extra,
                                                  cwd=cwd), "src/mix.c")
                    self.assertEqual(self.file_of("analyze", top / "build", *extra, cwd=cwd),
                                     "src/mix.c")

    def test_a_submodule_keeps_its_folder_and_a_link_is_resolved(self):
        for name in ".git", "lib/.git", "lib/a.c":
            self.write(name, "")
        (self.dir / "link").symlink_to("lib")
        self.write("build/a.opt.yaml", remark(file="../link/a.c", callee="g"))
        self.assertEqual(self.file_of("analyze", "build"), "lib/a.c")

    def test_a_build_outside_its_repository(self):
        self.write("project/.git", "")
        self.write("build/a.opt.yaml", remark(file=self.write("project/src/a.c", ""), callee="g"))
        self.assertEqual(self.file_of("analyze", "build"), "src/a.c")

    def test_a_name_that_fits_two_files_is_not_guessed_at(self):
        self.compile(".", "src", "mix.c", "-DWORSE")
        self.write("other/mix.c", MIX_C)
        self.assertEqual(self.file_of("analyze", "build"), "mix.c")
        self.write(".git", "")
        self.assertEqual(self.file_of("analyze", "build", "--source-dir", "src"), "src/mix.c")

    def test_results_about_a_whole_build_are_put_on_a_source_file(self):
        self.write(".git", "")
        self.compile("base", ".", "src/mix.c")
        self.compile(".", ".", "src/mix.c", "-DWORSE")
        self.compile(".", ".", self.write("build/generated.c", TAIL_C))
        diff = "diff", "base/build", "build"
        self.assertEqual(self.places(*diff, "--fail-on", "total-size=0", status=1)["total-size"],
                         "src/mix.c")
        for path in (self.dir / "build").glob("*.yaml"):
            path.unlink()
        self.assertEqual(self.places(*diff, status=3), {"missing-input": "src/mix.c"})
        self.assertEqual(self.places("analyze", "build"), {"setup-no-remarks": "src/mix.c"})
        self.write("build/torn.opt.yaml", "--- !Missed\nPass: 'inl")
        self.assertEqual(self.file_of(*diff, status=3), "src/mix.c")

    def test_a_build_that_names_no_source_file(self):
        self.write("build/a.opt.yaml", remark(file=None, callee="g"))
        self.assertEqual(self.file_of("analyze", "build"), ".")
        self.write("Makefile", "")
        self.assertEqual(self.file_of("analyze", "build"), "Makefile")

    def test_a_file_that_was_not_compiled_is_marked_in_the_new_checkout(self):
        for tree, names in ("base", ["mix", "tail"]), (".", ["mix"]):
            self.write(f"{tree}/.git", "")
            for name in names:
                self.compile(tree, "/", self.dir / tree / f"src/{name}.c")
        self.assertEqual(self.places("diff", "base/build", "build", status=3),
                         {"missing-input": "src/tail.c"})

    def test_the_place_in_the_repository_comes_first(self):
        self.write("project/.git", "")
        self.write("project/a.c", "")
        self.write("project/build/a.opt.yaml", "".join([
            remark(file=self.write("other/b.c", ""), callee="g", hotness=9),
            remark(file=None, callee="g", hotness=8), remark(callee="g", hotness=1)]))
        self.assertEqual(self.places("analyze", "project/build")["inline-too-costly"], "a.c")
        self.write("project/build/a.opt.yaml", remark(file=self.dir / "other/b.c", callee="g"))
        self.assertEqual(self.places("analyze", "project/build")["inline-too-costly"],
                         f"file://{self.dir}/other/b.c")

    def test_results_past_githubs_limit_are_left_out_with_a_word(self):
        self.write("build/a.opt.yaml",
                   "".join(remark(line=n + 1, callee=f"g{n}") for n in range(25010)))
        self.optmill("analyze", "build", "-o", "out", "--format=sarif", "--max-findings=30000")
        (run,) = json.loads((self.dir / "out/report.sarif").read_text())["runs"]
        self.assertEqual(len(run["results"]), 25000)
        (notice,) = run["invocations"][0]["toolExecutionNotifications"]
        self.assertRegex(notice["message"]["text"], r"^1\d more results are left out")
