"""What projects' scripts ask of llvm-profdata, beyond a plain merge."""
from profile_support import ProfileCase, llvm, llvm_text, raw_profile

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
