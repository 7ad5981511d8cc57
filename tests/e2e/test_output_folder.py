"""No command replaces or removes a file of the user's in its output folder."""
import os
import shutil

from remark_support import remark
from support import Case, report_files

EVERY_FORMAT = "--format=html,json,text,sarif,markdown"
COMMANDS = {
    "analyze": ("analyze", "new.opt.yaml", EVERY_FORMAT),
    "gate": ("analyze", "new.opt.yaml", "--baseline=old.opt.yaml", EVERY_FORMAT),
    "opt-viewer": ("opt-viewer", "new.opt.yaml"),
    "diff": ("diff", "old.opt.yaml", "new.opt.yaml", EVERY_FORMAT),
    "history": ("history", "old.opt.yaml", "new.opt.yaml"),
}


class UsersFiles(Case):
    def setUp(self):
        super().setUp()
        self.write("old.opt.yaml", remark())
        self.write("new.opt.yaml", remark())

    def run_into(self, command, out, **options):
        return self.optmill(*COMMANDS[command], "-j1", "-o", out, **options)

    def write_later(self, name, content):
        path = self.write(name, content)
        later = path.stat().st_mtime + 5
        os.utime(path, (later, later))
        return path

    def test_every_command_refuses_and_names_the_files(self):
        for command in COMMANDS:
            with self.subTest(command):
                self.run_into(command, "ours")
                names = [name for name in report_files(self.dir / "ours")
                         if "/" not in name and name != ".optmill-files"] + ["site/style.css"]
                shutil.rmtree(self.dir / "ours")
                mine = {name: b"mine" for name in names[-10:]}
                for name in mine:
                    self.write(f"{command}/{name}", "mine")
                errors = self.run_into(command, command, status=2).stderr
                for name in mine:
                    self.assertIn(f"{command}/{name}: optmill did not write this file", errors)
                self.assertEqual(report_files(self.dir / command), mine)
                self.assertFalse((self.dir / command / "run").exists())

    def test_a_report_without_its_hidden_files_is_still_ours(self):
        for command in COMMANDS:
            with self.subTest(command):
                self.run_into(command, command)
                whole = report_files(self.dir / command)
                for hidden in list((self.dir / command).rglob(".optmill-files")):
                    hidden.unlink()
                self.run_into(command, command)
                self.assertEqual(report_files(self.dir / command), whole)

    def test_a_file_that_is_not_asked_for_stays_the_users(self):
        mine = self.write("out/index.html", "mine")
        self.analyze("new.opt.yaml", "--format=json")
        self.assertIn("out/index.html", self.run_into("analyze", "out", status=2).stderr)
        self.assertEqual(mine.read_text(), "mine")

    def test_a_file_put_in_the_place_of_ours_is_neither_replaced_nor_removed(self):
        self.run_into("analyze", "out")
        mine = self.write_later("out/report.txt", "mine")
        self.assertIn("out/report.txt", self.run_into("analyze", "out", status=2).stderr)
        self.analyze("new.opt.yaml", "--format=json")
        self.assertEqual(mine.read_text(), "mine")
        self.assertFalse((self.dir / "out/index.html").exists())

    def test_a_copied_report_is_replaced(self):
        self.run_into("analyze", "out")
        for name, content in report_files(self.dir / "out").items():
            if name != ".optmill-files":
                self.write_later(f"out/{name}", content)
        self.run_into("analyze", "out")

    def test_a_link_is_the_users(self):
        self.run_into("analyze", "elsewhere")
        (self.dir / "out").mkdir()
        (self.dir / "out/index.html").symlink_to("../elsewhere/index.html")
        self.assertIn("out/index.html", self.run_into("analyze", "out", status=2).stderr)
        self.assertTrue((self.dir / "out/index.html").is_symlink())
