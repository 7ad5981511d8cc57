"""What projects' scripts ask of llvm-profdata, beyond a plain merge."""
import os

from profile_support import ProfileCase, llvm, llvm_text, raw_profile, real, runs

GOOD = {"main": (1, [1, 2]), "work": (2, [30, 40, 50])}


class CorruptCounters(ProfileCase):
    def setUp(self):
        super().setUp()
        self.good = self.write("good.profraw", raw_profile(GOOD))
        self.bad = self.write("bad.profraw",
                              raw_profile({**GOOD, "work": (2, [30, 14 * 10 ** 18, 50])}))

    def test_the_merge_fails_and_says_where(self):
        at = self.bad.read_bytes().index((14 * 10 ** 18).to_bytes(8, "little"))
        self.assertRegex(self.refused(self.good, self.bad),
                         f"bad.profraw: offset {at:#x}: .*corrupt.*14000000000000000000.* work")
        self.assertEqual(self.merged("--failure-mode=all", self.good, self.bad),
                         llvm_text(self.good))
        self.assert_merges_as_llvm("--failure-mode=warn", self.good, self.bad)
        self.assertEqual([problem["path"] for problem in self.analyze(".", status=3)["problems"]],
                         ["./bad.profraw"])

    def test_the_bound_is_llvms(self):
        self.assert_merges_as_llvm(self.write("at", raw_profile({"f": (1, [2 ** 56, 1])})))
        above = self.write("above", raw_profile({"f": (1, [2 ** 56 + 1])}))
        self.assertIn("corrupt", self.refused(above))
        self.assertRaises(AssertionError, llvm_text, above)

    def test_show_lists_it_with_a_warning(self):
        done = self.profdata("show", "--all-functions", "--counts", self.bad)
        self.assertEqual(done.stdout, llvm("show", "--all-functions", "--counts", self.bad))
        self.assertIn("corrupt", done.stderr)


class Inputs(ProfileCase):
    def test_response_files(self):
        for name in "a b", "it's", "c\\d", "@e":
            self.write(name, raw_profile(GOOD))
        self.write("more", "'c\\\\d'\r\n@e")
        self.write("all", '\ufeffmerge --text\n\t"a b" a\\ b --weighted-input=3,"it\'s" @more\n')
        self.assertEqual(self.profdata("@all").stdout, llvm("@all", cwd=self.dir))
        self.assertIn("\n210\n280\n350\n", self.profdata("@all").stdout)

    def test_response_files_that_cannot_be_used(self):
        self.write("loop", "@loop")
        self.write("wide", "a".encode("utf-16"))
        self.assertIn("loop: the response file includes itself", self.refused("@loop"))
        self.assertIn("wide: the response file is not UTF-8", self.refused("@wide"))
        self.assertRegex(self.refused("@gone"), "@gone: .*No such file")

    def test_links_to_folders_are_followed_but_not_in_circles(self):
        self.write("runs/a.profraw", raw_profile(GOOD))
        self.write("elsewhere/deep/b.profraw", raw_profile(GOOD))
        for name in "one", "two":
            (self.dir / "runs" / name).symlink_to("../elsewhere")
        expected = llvm_text(self.dir / "runs")
        self.assertIn("\n90\n120\n150\n", expected)
        self.assertEqual(self.merged("runs"), expected)
        (self.dir / "elsewhere/deep/back").symlink_to("../../runs")
        self.assertEqual(self.merged("runs"), expected)

    def test_the_list_of_inputs(self):
        self.write("runs/deep/a", "")
        self.write("b", "")
        self.write("list", "4,b\n")
        arguments = ("merge", "-dump-input-file-list", "-f", "list", "-weighted-input=3,runs", "b")
        self.assertEqual(self.profdata(*arguments).stdout, llvm(*arguments, cwd=self.dir))
        self.assertIn("gone: No such", self.profdata(*arguments, "gone", status=1).stderr)

    def test_a_pipe(self):
        (self.dir / "scratch").mkdir()
        options = {"encoding": None, "env": {**os.environ, "TMPDIR": str(self.dir / "scratch")}}
        packed = self.profdata("merge", "--sample", real("line")[0], "-o", "-", **options).stdout
        text = self.profdata("merge", "--sample", "--text", "-", real("line")[1], input=packed,
                             **options).stdout
        self.assertEqual(text.decode(), llvm_text("--sample", *real("line")))
        self.assertEqual(list((self.dir / "scratch").iterdir()), [])


class TemporalTraces(ProfileCase):
    FLAGS = ("-fprofile-generate", "-mllvm", "-pgo-temporal-instrumentation")

    def test_through_every_form(self):
        first, second, third = runs(*self.FLAGS)
        inputs = ("-j=1", first, second, f"--weighted-input=5,{third}")
        self.assert_merges_as_llvm(*inputs)
        self.write("text", self.merged(*inputs))
        self.profdata("merge", "text", "-o", "ours")
        self.assertEqual(llvm_text(self.dir / "ours"), llvm_text(*inputs))
        self.assert_merges_as_llvm(f"--weighted-input=2,{self.dir / 'ours'}")
        self.assertIn("main\n", llvm("order", self.dir / "ours"))
        for path in first, self.dir / "ours":
            self.assertEqual(self.profdata("show", "--temporal-profile-traces", path).stdout,
                             llvm("show", "--temporal-profile-traces", path))

    def test_with_byte_coverage_and_cut_short(self):
        raws = runs(*self.FLAGS, "-mllvm", "-pgo-block-coverage")
        for length in 0, 2, 2 ** 40:
            self.assert_merges_as_llvm("-j=1", f"--temporal-profile-max-trace-length={length}",
                                       *raws)

    def test_the_sample_is_even_and_repeatable(self):
        def traces(name, count, seen):
            return self.write(name, f":ir\n:temporal_prof_traces\n{count}\n{seen}\n"
                                    + f"1\n{name},\n" * count + f"{name}\n1\n1\n1\n")

        inputs = [traces("few", 300, 300), traces("many", 300, 900)]
        text = self.merged("-j1", *inputs)
        self.assertIn("Traces:\n100\n# Temporal Profile Trace Stream Size:\n1200\n", text)
        self.assertAlmostEqual(text.count("many,"), 75, delta=12)
        self.assertEqual(self.merged("-j2", *inputs), text)
        self.assertEqual(
            self.merged("--temporal-profile-trace-reservoir-size=7", *inputs).count("# Weight"), 7)

    def test_reports_leave_them_out(self):
        skipped = self.analyze(runs(*self.FLAGS)[0])["skipped"]
        self.assertIn("temporal traces are left out", str(skipped))
