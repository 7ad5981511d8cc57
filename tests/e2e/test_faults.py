"""What goes wrong on a machine at night: each fault gets a message, and spares the last report."""
import json
import os
import resource
import shutil
import signal
import subprocess
import unittest

import mixed_build
from support import OPTMILL, RELEASE, ROOT, Case, report_files, scratch_folder, tool

# Without its capabilities, root obeys file modes like anyone.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
CAN_MOUNT = subprocess.run(["unshare", "-rm", "true"], stderr=subprocess.DEVNULL).returncode == 0
ANALYZE = ["analyze", "build", "-o", "out"]


def limited(which, value):
    return lambda: resource.setrlimit(which, (value, value))


class AfterOneNight(Case):
    """`build` is tonight's, and `out` holds the report on an earlier, smaller one."""

    @classmethod
    def setUpClass(cls):
        cls.made = scratch_folder(cls.addClassCleanup)
        cls.inputs = mixed_build.make(cls.made / "build")
        tool(RELEASE, "analyze", "build/a.opt.yaml", "-o", "out", cwd=cls.made)
        tool(RELEASE, "analyze", "build", "-o", "whole", cwd=cls.made)
        cls.previous, cls.whole = (report_files(cls.made / name) for name in ("out", "whole"))

    def setUp(self):
        super().setUp()
        shutil.copytree(self.made, self.dir, dirs_exist_ok=True)

    def assert_report(self, expected, folder="out"):
        found = report_files(self.dir / folder)
        self.assertEqual([name for name in {*found, *expected}
                          if found.get(name) != expected.get(name)], [])

    def problems(self):
        report = json.loads((self.dir / "out/report.json").read_text())
        return {row["path"]: row["message"] for row in report["problems"]}

    def unprivileged(self, *arguments, **options):
        first, *rest = *UNPRIVILEGED, OPTMILL, *arguments
        return self.optmill(*rest, program=first, **options)


class Output(AfterOneNight):
    @unittest.skipUnless(CAN_MOUNT, "this user may not mount a file system")
    def test_a_full_disk(self):
        for room in "0", "40K", "120K":
            script = f"""mkdir -p disk && mount -t tmpfs -o size=2M none disk && cp -r out disk
                cat /dev/zero > disk/filler 2> /dev/null; truncate -s -{room} disk/filler
                "$0" analyze build -o disk/out; status=$?
                rm -rf after && cp -r disk/out after; exit $status"""
            done = self.optmill("-rm", "sh", "-c", script, OPTMILL, program="unshare", status=2)
            self.assertRegex(done.stderr, "disk/out.*No space left on device")
            self.assert_report(self.previous, "after")

    def test_a_limit_on_file_size(self):
        self.write("merged", "last night's")
        for command in (ANALYZE, ["diff", "out", "build", "-o", "changes"],
                        ["profdata", "merge", "--sample", "build/calls.prof", "-o", "merged"]):
            before = report_files(self.dir)
            done = self.optmill(*command, status=1 if "merge" in command else 2,
                                preexec_fn=limited(resource.RLIMIT_FSIZE, 2000))
            self.assertRegex(done.stderr, f"{command[-1]}.*File too large")
            self.assert_report(before, ".")

    def test_a_read_only_folder(self):
        (self.dir / "out").chmod(0o555)
        self.addCleanup((self.dir / "out").chmod, 0o755)
        for folder in "out", "out/new":
            self.assertRegex(self.unprivileged("analyze", "build", "-o", folder, status=2).stderr,
                             f"{folder}: .*Permission denied")
        self.assert_report(self.previous)

    def test_a_read_only_part_of_the_report(self):
        (self.dir / "out/site").chmod(0o555)
        self.addCleanup((self.dir / "out/site").chmod, 0o755)
        self.assertRegex(self.unprivileged(*ANALYZE, status=2).stderr, "site.*Permission denied")
        self.assert_report(self.previous)

    def test_an_output_that_is_no_folder(self):
        os.mkfifo(self.dir / "pipe")
        (self.dir / "loop").symlink_to("loop")
        for name, cause in (("pipe", "Not a directory"), ("build/a.c", "Not a directory"),
                            ("loop", "Too many levels")):
            self.assertRegex(self.optmill("analyze", "build", "-o", name, status=2).stderr,
                             f"{name}: .*{cause}")

    def start_waiting_run(self):
        """A run that holds `out`, and goes on when the returned list of inputs is closed."""
        os.mkfifo(self.dir / "list")
        run = subprocess.Popen([OPTMILL, *ANALYZE, "--files-from", "list"], cwd=self.dir,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(run.kill)
        return run, open(self.dir / "list", "w")

    def test_two_runs_into_one_folder(self):
        first, inputs = self.start_waiting_run()
        with inputs:
            self.assertIn("out: another optmill is writing",
                          self.optmill(*ANALYZE, status=2).stderr)
            self.assert_report(self.previous)
        self.assertEqual(first.wait(120), 0)
        self.assert_report(self.whole)

    def test_a_killed_run_does_not_hinder_the_next(self):
        first, inputs = self.start_waiting_run()
        with inputs:
            first.kill()
            self.assertEqual(first.wait(120), -signal.SIGKILL)
        self.assert_report(self.previous)
        self.optmill(*ANALYZE)
        self.assert_report(self.whole)

    def redirected(self, redirection, *arguments, status):
        return self.optmill("-c", f'exec "$0" "$@" {redirection}', OPTMILL, *arguments,
                            program="sh", status=status).stderr

    def test_results_that_cannot_be_printed(self):
        for command, status in ((["query", "build"], 2), (["--version"], 2), (["manual"], 2),
                                (["opt-stats", "build"], 2), (["locstats", "build/a.o"], 1),
                                (["profdata", "show", "--sample", "build/calls.prof"], 1)):
            for redirection, cause in (">&-", "Bad file descriptor"), (">/dev/full", "No space"):
                with self.subTest(command=command, redirection=redirection):
                    self.assertRegex(self.redirected(redirection, *command, status=status),
                                     f"standard output: .*{cause}")

    def test_reports_need_no_standard_streams(self):
        self.assertIn("standard output", self.redirected(">&-", *ANALYZE, status=0))
        self.redirected("<&- >&- 2>&-", *ANALYZE, status=0)
        self.assert_report(self.whole)

    def test_a_reader_that_has_seen_enough_gets_no_complaint(self):
        reading, writing = os.pipe()
        os.close(reading)
        with open(writing, "w") as pipe:
            done = subprocess.run([OPTMILL, "query", "build"], cwd=self.dir, stdout=pipe,
                                  stderr=subprocess.PIPE, text=True, timeout=120)
        self.assertEqual((done.returncode, done.stderr), (2, ""))


class Inputs(AfterOneNight):
    def test_unreadable_files_and_folders(self):
        self.write("build/locked/d.opt.yaml", "")
        for name in "locked", "a.o", "a.opt.yaml":
            (self.dir / "build" / name).chmod(0)
            self.addCleanup((self.dir / "build" / name).chmod, 0o755)
        errors = self.unprivileged(*ANALYZE, status=3).stderr
        self.assertEqual(sorted(self.problems()), ["build/a.o", "build/a.opt.yaml", "build/locked"])
        for path in self.problems():
            self.assertRegex(errors, f"{path}: .*Permission denied")

    def test_nothing_readable_keeps_the_previous_report(self):
        (self.dir / "build/a.o").chmod(0)
        done = self.unprivileged("analyze", "build/a.o", "gone.o", "-o", "out", status=2)
        self.assertRegex(done.stderr, "(?s)a.o: .*Permission denied.*gone.o: .*No such file")
        self.assert_report(self.previous)

    def test_links_that_loop_count_nothing_twice(self):
        for name, target in ("up", ".."), ("here", "."), ("x", "y"), ("y", "x"), ("z.o", "a.o"):
            (self.dir / "build" / name).symlink_to(target)
        self.optmill(*ANALYZE)
        self.assert_report(self.whole)
        (self.dir / "build/self.opt.yaml").symlink_to("self.opt.yaml")
        self.assertRegex(self.optmill(*ANALYZE, status=3).stderr, "self.opt.yaml: .*Too many")

    def test_cmakes_own_probes_are_no_part_of_the_build(self):
        self.write("build/CMakeFiles/3.25.1/CompilerIdC/CMakeCCompilerId.opt.yaml",
                   (self.dir / "build/a.opt.yaml").read_bytes())
        self.optmill(*ANALYZE)
        self.assert_report(self.whole)

    def test_pipes_and_devices_are_never_opened(self):
        names = ["p.opt.yaml", "p.o", "p.profraw", "p.optmill"]
        (self.dir / "build/a.c").unlink()
        for name in *names, "a.c", "compile_commands.json", ".optmill-files", "p.json":
            os.mkfifo(self.dir / "build" / name)
        (self.dir / "build/zero.opt.yaml").symlink_to("/dev/zero")
        self.optmill(*ANALYZE, "build/p.json", status=3)
        for name in *names, "zero.opt.yaml", "p.json":
            self.assertEqual(self.problems()[f"build/{name}"], "not a regular file")

    def test_a_file_that_changes_in_mid_run(self):
        tool("gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", ROOT / "tests/e2e/fault_hook.c", "-o",
             self.dir / "hook.so")
        changes = [("head", "rm {0}", "No such file"), ("head", "truncate -s 99 {0}", "shrank"),
                   ("head", "rm {0}; mkfifo {0}", "not a regular file"),
                   ("head", "echo >> {0}", "grew"), ("body", "truncate -s 99 {0}", "shrank"),
                   ("body", "echo >> {0}", "grew")]
        for path in (f"build/{name}" for name in self.inputs):
            for moment, command, message in changes:
                with self.subTest(path=path, moment=moment, command=command):
                    self.optmill(*ANALYZE, "--format=json", status=3, program=RELEASE, env={
                        **os.environ, "LD_PRELOAD": self.dir / "hook.so", "FAULT_FILE": path,
                        "FAULT_MOMENT": moment, "FAULT_COMMAND": command.format(path)})
                    self.assertEqual(list(self.problems()), [path])
                    self.assertIn(message, self.problems()[path])
                shutil.rmtree(self.dir / "struck", ignore_errors=True)
                (self.dir / path).unlink(missing_ok=True)
                shutil.copy(self.made / path, self.dir / path)


class Resources(AfterOneNight):
    def run_within(self, which, value, *flags):
        """The run either succeeds in full, or says why not and changes nothing."""
        shutil.rmtree(self.dir / "out")
        shutil.copytree(self.made / "out", self.dir / "out")
        done = subprocess.run([RELEASE, *ANALYZE, *flags], cwd=self.dir, capture_output=True,
                              text=True, timeout=120, preexec_fn=limited(which, value))
        self.assertIn(done.returncode, (0, 2), done.stderr)
        self.assert_report(self.previous if done.returncode else self.whole)
        return done.stderr if done.returncode else "done"

    def test_few_file_descriptors(self):
        outcomes = set()
        for count in [*range(4, 20), *range(20, 70, 4)]:
            with self.subTest(count=count):
                outcome = self.run_within(resource.RLIMIT_NOFILE, count, "-j4")
                self.assertRegex(outcome, "^done$|open files")
                outcomes.add(outcome == "done")
        self.assertEqual(outcomes, {True, False})

    def test_a_low_soft_limit_on_descriptors_is_raised(self):
        self.optmill(*ANALYZE, "-j4", program=RELEASE,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (8, 256)))
        self.assert_report(self.whole)

    def test_no_place_for_temporary_files(self):
        done = self.optmill(*ANALYZE, "-j2", status=2, env={**os.environ, "TMPDIR": "/nowhere"})
        self.assertIn("TMPDIR", done.stderr)
        self.assert_report(self.previous)
