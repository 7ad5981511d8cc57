"""`optmill opt-diff` beside opt-diff.py."""
import os
import sys
from collections import Counter

import yaml

import random_program
from diff_support import KERNELS_C, DiffCase, edit
from support import OPTMILL, report_files, tool
from test_partitions import FINE, SPLIT

SCRIPTS = "/usr/lib/llvm-22/share/opt-viewer"


class Loader(yaml.CSafeLoader):
    pass


Loader.add_multi_constructor(
    "!", lambda loader, tag, node: {"tag": tag, "Args": [], **loader.construct_mapping(node, True)})


def remarks(paths):
    """Every document as PyYAML reads it, types included."""
    return Counter(yaml.dump(document) for path in paths
                   for document in yaml.load_all(path.read_text(), Loader))


def remark(function, value, hotness=1, place="DebugLoc: { File: 'a b.c', Line: 1, Column: 2 }\n"):
    return (f"--- !Missed\nPass: p\nName: N\n{place}Function: {function}\nHotness: {hotness}\n"
            f"Args:\n  - target md5sum: {value}\n...\n")


class OptDiff(DiffCase):
    def assert_as_script(self, old, new, *flags):
        for name in "ours", "theirs":
            (self.dir / name).mkdir()
        self.optmill("opt-diff", old, new, *flags, cwd=self.dir / "ours")
        tool(sys.executable, f"{SCRIPTS}/opt-diff.py", old, new, *flags, cwd=self.dir / "theirs")
        ours, theirs = (sorted((self.dir / name).iterdir()) for name in ("ours", "theirs"))
        self.assertEqual([path.name for path in ours], [path.name for path in theirs])
        self.assertEqual(remarks(ours), remarks(theirs))
        return sum(remarks(ours).values())

    def test_real_builds_and_both_viewers(self):
        old = self.build("old", KERNELS_C)
        new = self.build("new", edit(KERNELS_C, "int three_calls", "\nint three_calls"))
        count = self.assert_as_script(old, new, "-j1", "--max", "15", "-n")
        self.assertGreater(count, 30)
        self.assertEqual(self.analyze("ours", "--format=json")["remarks"]["unique"], count)
        tool(sys.executable, f"{SCRIPTS}/opt-viewer.py", "ours", "-j1", "-s", "new", "-o", "html",
             cwd=self.dir)
        page = (self.dir / "html/index.html").read_text()
        self.assertTrue("+inline" in page and "-inline" in page)

    def test_awkward_text_and_what_is_no_difference(self):
        values = ["'on'", "'1_000'", "'2024-01-02'", "''", "' it''s '", "'a: #b'", "'~'", "'.inf'",
                  '"gr\\xF6\\xDFe \\U0001F600 \\N\\L\\x7F\\t\\"\\\\"', '"two\\nlines\\n"']
        old = self.write("old.opt.yaml", remark("same", "x", 5) + remark("nowhere", "x", place=""))
        new = self.write("new.opt.yaml", remark("same", "x", 9)
                         + "".join(remark("'No'", value) for value in values))
        self.assertEqual(self.assert_as_script(old, new, "-o", "d{{}}{:03.0f}.yaml", "-m4"),
                         len(values))

    def test_no_difference_writes_no_file(self):
        same = self.write("a.opt.yaml", remark("f", "x"))
        self.assertEqual(self.assert_as_script(same, same), 0)

    def test_one_name_keeps_every_remark_where_the_script_overwrites(self):
        old, new = self.write("a.opt.yaml", remark("f", "x")), self.write("b.opt.yaml",
                                                                          remark("g", "x"))
        (self.dir / "opt-diff.py").symlink_to(OPTMILL)
        self.optmill(old, new, "-m1", "-o", "ours.yaml", program=self.dir / "opt-diff.py")
        tool(sys.executable, f"{SCRIPTS}/opt-diff.py", old, new, "-m1", "-o",
             self.dir / "theirs.yaml")
        self.assertEqual([len(remarks([self.dir / name])) for name in ("ours.yaml", "theirs.yaml")],
                         [2, 1])

    def test_builds_that_outgrow_memory(self):
        random_program.write(self.dir / "old", 5, hot=True)
        random_program.write(self.dir / "new", 5, hot=True)
        random_program.write(self.dir / "new/more", 6)
        (self.dir / "new/1.opt.yaml").unlink()
        self.write("small/a.opt.yaml", remark("f", "x"))
        self.write("new/cut.opt.yaml", remark("g", "x") + "--- !Missed\nPass: [")
        for number, sides in enumerate([("old", "new"), ("small", "new"), ("new", "small")]):
            whole, split = (self.dir / f"{name}{number}" for name in ("whole", "split"))
            whole.mkdir(), split.mkdir()
            said = self.optmill("opt-diff", *sides, "-m100", "-o", whole / "{}", status=3)
            done = self.optmill("opt-diff", *sides, "-m100", "-o", split / "{}", *SPLIT,
                                "--info-output-file=-", status=3, env={**os.environ, **FINE})
            self.assertIn("reduce.difference", done.stdout)
            self.assertEqual(done.stderr, said.stderr)
            self.assertGreater(len(report_files(whole)), 2)
            self.assertEqual(report_files(split), report_files(whole))
            self.assertEqual(list(self.dir.glob("work/*")), [])

    def test_failures(self):
        old, new = self.write("a.opt.yaml", remark("f", "x")), self.write("b.opt.yaml",
                                                                          remark("g", "x"))
        for flags in [], [new, "-m0"], [new, "-o", "{name}"], [new, "-o", "a}"]:
            self.optmill("opt-diff", old, *flags, status=2)
        self.assertIn("no/0.0", self.optmill("opt-diff", old, new, "-o", "no/{}", status=1).stderr)
        self.optmill("opt-diff", old, "absent", status=1)
        self.write(new, remark("g", "x") + "--- !Missed\nPass: [")
        self.optmill("opt-diff", old, new, status=3)
        self.assertEqual(len(remarks([self.dir / "diff0.0.opt.yaml"])), 2)
