"""`profdata show` and `profdata overlap` print what llvm-profdata does."""
from profile_support import CASES, KINDS, ProfileCase, llvm, real, runs

IR, FRONT_END = "-fprofile-generate", "-fprofile-instr-generate"


class Listings(ProfileCase):
    def assert_prints_as_llvm(self, *arguments):
        with self.subTest(arguments):
            self.assertEqual(self.profdata(*arguments).stdout, llvm(*arguments))

    def test_show_samples(self):
        for kind in KINDS:
            self.assert_prints_as_llvm("show", "--sample", "--detailed-summary", "--hot-func-list",
                                       real(kind)[1])
        self.assert_prints_as_llvm("show", "-sample", "-function=luaD_precall", "-topn=1",
                                   real("line")[0])
        self.assert_prints_as_llvm("show", "--sample", "--function=nothing", real("line")[0])
        self.assert_prints_as_llvm("show", "--sample", "--all-functions", CASES / "hashed.ext")

    def test_show_vtables_and_symbols(self):
        text = self.write("a", "f:9:1\n 1: 5 a:1\n 1: vtables _ZTV1A:7 _ZTV1B:9\n 2: g:2\n  1: 2\n"
                               " 2: vtables _ZTV1B:3\n")
        llvm("merge", "--sample", "--extbinary-write-vtable-type-prof", text, "-o", self.dir / "b",
             "--prof-sym-list", self.write("symbols", "z\nf\n"))
        self.assert_prints_as_llvm("show", "--sample", "--show-prof-sym-list", self.dir / "b")

    def test_show_finds_a_function_in_all_its_contexts_and_by_its_hash(self):
        shown = self.profdata("show", "--sample", "--function=luaD_precall", real("cs")[0]).stdout
        self.assertEqual(shown.count("Function: "),
                         real("cs")[0].read_text().count("luaD_precall]"))
        shown = self.profdata("show", "--sample", "--function=foo", CASES / "hashed.ext").stdout
        self.assertIn("100, 10, 1 sampled lines", shown)

    def test_show_records(self):
        everything = ("--all-functions", "--counts", "--ic-targets", "--memop-sizes", "--topn=3",
                      "--show-vtables", "--detailed-summary", "--binary-ids")
        indexed = self.dir / "indexed"
        llvm("merge", *runs(IR), "-o", indexed)
        for path in (runs(IR)[1], runs(FRONT_END)[1], indexed):
            self.assert_prints_as_llvm("show", *everything, path)
        for flags in ([], ["--function=sides", "--counts"], ["--covered"],
                      ["--value-cutoff=3000", "--list-below-cutoff"],
                      ["--value-cutoff=3000", "--all-functions"]):
            self.assert_prints_as_llvm("show", *flags, indexed)

    def test_show_marks_and_the_context_sensitive_pass(self):
        text = self.write("a", f":csir\nf\n1\n1\n7\ng\n{2 ** 60}\n1\n3\nh\n5\n1\n{2 ** 64 - 1}\n")
        self.assert_prints_as_llvm("show", "--all-functions", text)
        self.assert_prints_as_llvm("show", "--all-functions", "--showcs", text)

    def test_overlap_of_samples(self):
        for kind in KINDS:
            self.assert_prints_as_llvm("overlap", "--sample", *real(kind))
        self.assert_prints_as_llvm("overlap", "--sample", "--function=luaV_", *real("line"))
        self.assert_prints_as_llvm("overlap", "--sample", "--similarity-cutoff=500000",
                                   *real("probe"))
        self.assert_prints_as_llvm("overlap", "--sample", CASES / "named.txt",
                                   self.write("zero", "f:0:0\n 1: 0\n"))

    def test_a_profile_overlaps_its_hashed_form_wholly(self):
        shown = self.profdata("overlap", "--sample", CASES / "named.txt", CASES / "hashed.ext")
        self.assertIn("profile similarity: 100.000%", shown.stdout)

    def test_overlap_of_records(self):
        self.assert_prints_as_llvm("overlap", "--function=main", *runs(IR)[:2])
        self.assert_prints_as_llvm("overlap", "--value-cutoff=1", *runs(FRONT_END)[1:])
        self.assert_prints_as_llvm("overlap", runs(IR)[0], runs(FRONT_END)[0])

    def test_show_as_text_and_as_json(self):
        for flags in ("--all-functions", "--function=main", "--counts"):
            self.assert_prints_as_llvm("show", "--text", flags, runs(IR)[0])
        for kind in KINDS:
            self.assert_prints_as_llvm("show", "--sample", "--show-format=json", real(kind)[0])
        deep = "f\"\\:9:1\n" + "".join(" " * depth + "1: g:5\n" for depth in range(1, 50))
        self.assert_prints_as_llvm("show", "--sample", "--json", self.write("deep", deep))

    def test_show_versions_and_chosen_cutoffs(self):
        llvm("merge", *runs(IR), "-o", self.dir / "indexed")
        for path in (runs(IR)[0], self.dir / "indexed", CASES / "ir.proftext",
                     CASES / "big-endian-32.profraw"):
            self.assert_prints_as_llvm("show", "--profile-version", "--detailed-summary",
                                       "--detailed-summary-cutoffs=999999,10", path,
                                       "--detailed-summary-cutoffs=800000")

    def test_a_listing_never_replaces_its_profile(self):
        profile = self.write("profile", runs(IR)[0].read_bytes())
        for arguments in ("show", profile), ("overlap", runs(IR)[1], profile):
            self.assertIn("would replace the profile",
                          self.profdata(*arguments, "-o", "./profile", status=1).stderr)
        self.assertEqual(profile.read_bytes(), runs(IR)[0].read_bytes())

    def test_refusals(self):
        line, probe = real("line")[0], real("probe")[0]
        for arguments, cause in ((["overlap", "--sample", line, probe], "two kinds"),
                                 (["overlap", line], "two profiles"),
                                 (["show", "--memory", line], "--memory"),
                                 (["show", line], "--sample"),
                                 (["show", "--json", line], "only for --sample"),
                                 (["show", "--detailed-summary-cutoffs=1,", line], '"1,"'),
                                 (["show", CASES / "version-11.profraw"], "version 11")):
            self.assertIn(cause, self.profdata(*arguments, status=1).stderr)
