"""Which source files get into a report, and which never do."""
import json
import os

from site_support import remark
from support import Case, report_files

TEXT = "int the_right_source;\n"


class Sources(Case):
    def published(self, name, *options, remarks="build/obj/a.opt.yaml"):
        """All that a report on one remark in `name` holds, and what was said meanwhile."""
        self.write(remarks, remark(name, 1))
        (self.dir / "elsewhere").mkdir(exist_ok=True)
        done = self.optmill("analyze", self.dir / remarks, "-o", self.dir / "out", *options,
                            cwd=self.dir / "elsewhere")
        return b"".join(report_files(self.dir / "out").values()).decode("latin-1"), done.stderr

    def assert_found(self, name, *options):
        report, said = self.published(name, *options)
        self.assertIn("the_right_source", report, said)
        self.assertNotIn("source files", said)

    def test_beside_the_remarks_and_above_them(self):
        for path, name in [("build/obj/a.c", "a.c"), ("src/b.c", "src/b.c"),
                           ("lib/c.c", "../lib/c.c"), ("d e/ü.c", str(self.dir / "d e/ü.c"))]:
            with self.subTest(name):
                self.write(path, TEXT)
                self.assert_found(name)

    def test_source_dir_comes_first(self):
        self.write("build/a.c", "int the_wrong_source;\n")
        self.write("tree/a.c", TEXT)
        self.assert_found("a.c", "--source-dir", self.dir / "tree")

    def test_a_moved_tree(self):
        self.write("tree/lib/a.c", TEXT)
        self.assert_found("/ci/job/lib/a.c", "--path-map", f"/ci/job={self.dir}/tree")
        self.assert_found("C:\\job\\lib\\a.c", "--path-map", f"C:\\job={self.dir}/tree")
        self.assert_found("/ci/job/lib/a.c", "--source-dir", self.dir / "tree")
        _, said = self.published("/ci/joblib/a.c", "--path-map", f"/ci/job={self.dir}/tree")
        self.assertIn("not found", said)

    def test_compile_commands_name_the_compilers_folder(self):
        self.write("tree/one/a.c", "int the_wrong_source;\n")
        self.write("tree/two/a.c", TEXT)
        self.write("tree/two/a.h", TEXT)
        self.write("build/compile_commands.json", "\ufeff" + json.dumps([
            {"directory": str(self.dir / "tree/one"), "file": "b.c", "arguments": ["cc", "b.c"]},
            {"directory": str(self.dir / "tree/two"), "file": "a.c", "command": "cc a.c"}]))
        self.assert_found("a.c")
        self.assert_found("a.h")

    def test_a_damaged_compile_commands_is_named_and_still_helps(self):
        self.write("tree/a.c", TEXT)
        self.write("build/compile_commands.json", '[{"directory": "../tree", "file": "a.c"}, {"di')
        report, said = self.published("a.c")
        self.assertIn("the_right_source", report)
        self.assertIn("compile_commands.json", said)

    def test_missing_sources_are_counted_with_what_to_pass(self):
        report, said = self.published("gone.c")
        for text in (report, said):
            self.assertRegex(text, "1 of 1 source files not found.*gone.c.*source-dir.*path-map")

    def test_what_is_no_file_is_not_missed(self):
        self.assertEqual(self.published("<built-in>")[1], "")

    def test_headers_need_no_extension(self):
        self.write("build/vector", "// A standard header\n#ifndef VECTOR\n" + TEXT)
        self.assert_found("vector")

    def test_what_is_not_source_stays_out(self):
        self.write("build/settings.env", "# include the token\nTOKEN=private-words\n")
        self.write("build/key.c", "-----BEGIN TEST KEY-----\nprivate-words\n")
        self.write("build/binary.c", b"private-words\0")
        self.write("build/huge.c", "// private-words\n" + " " * (32 << 20))
        (self.dir / "build/link.c").symlink_to("settings.env")
        (self.dir / "build/folder.c").mkdir()
        os.mkfifo(self.dir / "build/pipe.c")
        for name in ["settings.env", "key.c", "binary.c", "huge.c", "link.c", "folder.c", "pipe.c",
                     "/dev/zero"]:
            with self.subTest(name):
                report, said = self.published(name)
                self.assertNotIn("private-words", report)
                self.assertIn("1 of 1 source files left out", said)

    def test_mistaken_options_are_refused(self):
        remarks = self.write("a.opt.yaml", remark("a.c", 1))
        for option, value, words in [("--path-map", "old", "OLD=NEW"),
                                     ("--source-dir", "absent", "not a folder")]:
            self.assertIn(words, self.optmill("analyze", remarks, option, value, status=2).stderr)
