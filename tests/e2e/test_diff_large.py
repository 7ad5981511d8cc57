"""Large builds are abridged, and compared share by share. Neither may show in the results."""
import itertools
import json
import os
import random
import re
import shutil

import random_program
from diff_support import KERNELS_C
from farm_support import FarmCase, with_faults
from remark_support import real_build
from site_support import remark
from support import OPTMILL, report_files, tool
from test_partitions import ALL_FORMATS, FINE, SPLIT

RULES = [f"--fail-on={rule}" for rule in (
    "lost-optimization=1%", "stack=1", "spills=1", "lost-optimization,function=m3?",
    "lost-optimization,callee=f2*,pass=sink", "lost-optimization,file=*/z.c",
    "lost-optimization,file=nowhere")]


WORDS_CC = """#include <map>
#include <string>
int count(std::map<std::string, int> &words, const std::string &word) { return ++words[word]; }
"""


def function_of(text):
    return re.search(r"Function: *'?([^'\n]*)", text)[1]


def edit(texts, pick):
    """Some changes to a few functions or files."""
    name, other = (function_of(pick.choice(texts)) for _ in range(2))
    file = pick.choice(["a.c", "b.c", "c.cc", "shared.h", "z.c"])

    def in_function(change):
        return [change(text) if function_of(text) == name else text for text in texts]

    return pick.choice([
        lambda: in_function(lambda text: text.replace("!Passed", "!Missed")),
        lambda: in_function(lambda text: text.replace("!Missed", "!Passed")),
        lambda: in_function(lambda text: re.sub(r"(Num\w+: *'?)", r"\g<1>1", text)),
        lambda: [text for text in texts if function_of(text) != name],
        lambda: [text for text in texts if function_of(text) != name or pick.random() < 0.5],
        lambda: [re.sub(rf"\b{name}\b", name + "x", text) for text in texts],
        lambda: [re.sub(rf"\b{name}\b", "zz" + name, text) for text in texts],
        lambda: [text.replace(file, "renamed_" + file) for text in texts],
        lambda: [text.replace("!Passed", "!Missed") for text in texts],
        lambda: texts + [text.replace(name, other + "y") for text in texts
                         if function_of(text) == name],
        lambda: [re.sub(rf"({file}'?, Line: )([1-9])", r"\g<1>1\2", text) for text in texts],
        lambda: [text.replace(file, "moved/" + file) for text in texts],
        lambda: [text for text in texts if file not in text or file == "shared.h"],
        lambda: [re.sub(r"(Hotness: +70)", r"\g<1>00", text) for text in texts],
    ])()


class LargeCase(FarmCase):
    def compare(self, *arguments, env=os.environ):
        """Its files, what it printed, and the stages that it ran."""
        done = self.optmill(*arguments, "-o", "whole", "--info-output-file=times", env=env,
                            status=(0, 1, 3))
        files, times = report_files(self.dir / "whole"), (self.dir / "times").read_text()
        shutil.rmtree(self.dir / "whole")
        (self.dir / "times").unlink()
        # The report on a build has another layout if it counts as large.
        files = {name: content.decode() for name, content in files.items()
                 if arguments[0] != "analyze" or name.startswith("diff.")}
        return files, (done.returncode, done.stdout, done.stderr), set(re.findall(r"reduce\.(\w+)",
                                                                                  times))

    def assert_abridged_alike(self, *arguments, stages=("abridge", "align"), grain=None):
        """Returns diff.json, if there is one."""
        expected, printed, _ = self.compare(*arguments, env={**os.environ, **(grain or {})})
        ran = set()
        for flags in ["--memory=1T", "--work-dir=work"], SPLIT:
            found, said, own = self.compare(*arguments, *flags, env={**os.environ, **FINE})
            self.assertEqual(found.keys(), expected.keys())
            for name in expected:
                self.assertEqual(found[name], expected[name], name)
            self.assertEqual(said, printed)
            self.assertEqual(list(self.dir.glob("work/*")), [])
            ran |= own
        self.assertLessEqual(set(stages), ran)
        return json.loads(expected.get("diff.json", "null"))

    def store(self, build, name):
        self.optmill("analyze", build, "-o", name, "--format=json", env={**os.environ, **FINE},
                     status=None)
        return name

    def nights(self, seed, count, kind=random_program.Program):
        pick, texts = random.Random(seed), list(kind(seed, seed % 2).remarks())
        for night in range(count):
            for part in range(4):
                self.write(f"build{night}/{part}.opt.yaml", "".join(texts[part::4]) * 4)
            yield self.store(f"build{night}", f"night{night}")
            for _ in range(pick.randint(1, 5)):
                texts = edit(texts, pick)


class SameResults(LargeCase):
    def test_random_edits(self):
        counts = []
        for seed in range(8):
            with self.subTest(seed):
                found = self.assert_abridged_alike("diff", *self.nights(seed, 2), ALL_FORMATS,
                                                   *RULES)
                counts.append(len(found["remarks"]["lost"]))
        self.assertTrue(any(counts))

    def test_histories(self):
        for seed in range(2):
            with self.subTest(seed):
                self.assert_abridged_alike("history", *self.nights(seed, 5))

    def test_baselines_and_trees(self):
        for seed in range(2):
            with self.subTest(seed):
                first, second, _ = self.nights(seed, 3)
                self.assert_abridged_alike("analyze", "build2", "--baseline", first, "--baseline",
                                           second, *RULES, "--format=json,text",
                                           stages=["merge", "align"])
                self.assert_abridged_alike("diff", "build0", "build2", *RULES)

    def test_a_small_build_after_a_large_one(self):
        self.write("small/a.opt.yaml", remark("src/a.c", 4, "f1"))
        self.assert_abridged_alike("analyze", "small", "--baseline", *self.nights(1, 1),
                                   "--format=json")

    def test_an_object_that_lost_its_remarks(self):
        shutil.copytree(real_build(), self.dir / "build")
        self.store("build", "old")
        min((self.dir / "build").glob("*.opt.yaml")).unlink()
        found = self.assert_abridged_alike("diff", "old", self.store("build", "new"), *RULES)
        self.assertEqual(found["verdict"], "incomplete")

    def test_hotness_from_a_profile(self):
        random_program.write(self.dir / "build", 8)
        self.write("build/run.prof", "".join(f"f{n}:{n}00:3\n 2: {n}00\n" for n in range(1, 40)))
        self.store("build", "old")
        for path in self.dir.glob("build/[12].opt.yaml"):
            path.write_text(path.read_text().replace("!Passed", "!Missed"))
        found = self.assert_abridged_alike("diff", "old", self.store("build", "new"), *RULES)
        self.assertTrue(any(row["hotness"] for row in found["remarks"]["lost"]))

    def test_a_partner_in_another_share(self):
        def write(folder, spelled, kind):
            self.write(f"{folder}/a.opt.yaml", "".join(
                remark(f"src/f{n}.cc", 10 + at, spelled(n), ("Callee", f"g{n}_{at}"),
                       kind=kind, topic="inline/Inlined")
                for n in range(400) for at in range(2)))
            return self.store(folder, f"{folder}-report")

        # Even ones get another parameter, and move from the start of the names to their end.
        old = write("old", lambda n: f"_Z4f{n:03}i", "Passed")
        new = write("new", lambda n: f"_Z4f{n:03}i" if n % 2 else f"_ZL4f{n:03}l", "Missed")
        found = self.assert_abridged_alike("diff", old, new, ALL_FORMATS, *RULES,
                                           stages=["outline", "align"])
        self.assertEqual(found["counts"]["lost"], 800)

    def test_rust_crates(self):
        for seed in range(2):
            with self.subTest(seed):
                nights = list(self.nights(seed, 3, random_program.Crates))
                self.assert_abridged_alike("diff", nights[0], nights[2], ALL_FORMATS, *RULES)

    def test_real_builds_with_their_objects(self):
        for name, flags in ("old", "-O2"), ("new", "-O2 -fno-inline"), ("lacking", "-O2"):
            self.write(f"{name}/kernels.c", KERNELS_C)
            self.write(f"{name}/words.cc", WORDS_CC)
            for source in "kernels.c", "words.cc":
                tool("clang-22", *flags.split(), "-g", "-fsave-optimization-record", "-c", source,
                     cwd=self.dir / name)
        (self.dir / "lacking/kernels.opt.yaml").unlink()
        found = self.assert_abridged_alike("diff", "old", "new", ALL_FORMATS, *RULES,
                                           stages=["align", "shard"])
        self.assertTrue(found["size"]["changes"] and found["coverage"]["changes"])
        self.assertGreater(found["counts"]["lost"], 10)
        self.assert_abridged_alike("history", "old", "lacking", "new", stages=["pick", "shard"])

    def test_a_long_list_of_losses_in_a_report(self):
        old, = self.nights(2, 1)
        for path in self.dir.glob("build0/*"):
            path.write_text(path.read_text().replace("!Passed", "!Missed"))
        reports = []
        for memory in "1T", "256M":
            self.optmill("analyze", "build0", "--baseline", old, "-o", memory, "--work-dir=work",
                         f"--memory={memory}", ALL_FORMATS, env={**os.environ, **FINE})
            reports.append(report_files(self.dir / memory))
        self.assertEqual(*reports)
        self.assertGreater(len(json.loads(reports[0]["diff.json"])["causes"]["lost"]), 20)

    def test_damage_is_named_alike(self):
        nights = list(self.nights(3, 3))
        path = self.dir / "night1/results.optmill"
        content = path.read_bytes()
        middle = len(content) // 2
        for damaged in content[:middle] + bytes(4) + content[middle + 4:], content[:middle]:
            path.write_bytes(damaged)
            found = self.assert_abridged_alike("diff", *nights[:2])
            self.assertEqual(found["verdict"], "incomplete")
            self.assert_abridged_alike("history", *nights)


class Giants(LargeCase):
    """Under the tests' grain, a function with over 128 remarks is compared in windows."""

    def table(self, name, calls, lost=(), others=True):
        """One function that makes the calls, a line for each."""
        self.write(f"{name}/table.opt.yaml", "".join(
            remark("table.c", line, "table", ("Callee", f"g{call}"), hotness=call,
                   **({"topic": "inline/TooCostly"} if call in lost else
                      {"topic": "inline/Inlined", "kind": "Passed"}))
            for line, call in enumerate(calls, 2)) +
            remark("table.c", 1, "table", ("NumStackBytes", str(8 + 64 * len(lost))),
                   kind="Analysis", topic="prologepilog/StackSize", column=0))
        if others:
            self.write(f"{name}/other.opt.yaml", "".join(
                remark("other.c", n, f"f{n}", ("Callee", "table")) for n in range(1, 300)))
        return self.store(name, f"{name}-report")

    def test_windows_find_what_one_alignment_does(self):
        calls, added = list(range(1000)), list(range(5000, 5400))
        lost = set(calls[::37])
        old = self.table("old", calls)
        for name, edited in {
                "same": calls,
                "inserted": added[:3] + calls[:500] + added[3:] + calls[500:],
                "deleted": calls[5:200] + calls[700:],
                "appended": calls + added,
                "thinned": [call for call in calls if call % 23]}.items():
            with self.subTest(name):
                found = self.assert_abridged_alike("diff", old, self.table(name, edited, lost),
                                                   ALL_FORMATS, *RULES, stages=["window"])
                self.assertEqual(found["counts"]["lost"], len(lost & set(edited)))

    def test_a_function_that_is_a_giant_in_one_build_only(self):
        few, many = self.table("few", range(100)), self.table("many", range(900), {7, 800})
        for builds, list_name in ((few, many), "lost"), ((many, few), "gained"):
            found = self.assert_abridged_alike("diff", *builds, ALL_FORMATS, stages=["window"])
            self.assertEqual(found["counts"][list_name], 1)

    def test_its_history(self):
        calls = range(600)
        nights = [self.table("a", calls), self.table("b", calls, {5, 400}),
                  self.table("c", calls, {5, 400}, others=False), self.table("d", calls, {400})]
        self.assert_abridged_alike("history", *nights, stages=["window"])
        self.assert_abridged_alike("analyze", "d", "--baseline", nights[0], "--baseline", nights[2],
                                   "--format=json,text", stages=["window"])

    def test_random_edits(self):
        for seed in range(2):
            with self.subTest(seed):
                nights = list(self.nights(seed, 3, random_program.Giants))
                self.assert_abridged_alike("diff", nights[0], nights[2], ALL_FORMATS, *RULES,
                                           grain=FINE, stages=["window"])
                self.assert_abridged_alike("history", *nights, grain=FINE)


class Faults(LargeCase):
    def setUp(self):
        super().setUp()
        old, = self.nights(4, 1)
        for path in self.dir.glob("build0/*"):
            path.write_text(path.read_text().replace("!Passed", "!Missed"))
        self.diff = "diff", old, self.store("build0", "new"), ALL_FORMATS
        self.optmill(*self.diff, "-o", "local")

    def faulty(self, fault, attempt):
        return {**with_faults(), **FINE, "WORK_FAULT": fault, "WORK_FAULT_FROM": str(attempt)}

    def test_a_worker_is_killed_in_any_stage(self):
        for attempt in itertools.count(1, 7):
            self.optmill(*self.diff, "-o", "out", *SPLIT, env=self.faulty("once", attempt))
            self.assert_same_as_local()
            if not (self.dir / "died").exists():
                break
            (self.dir / "died").unlink()
            if attempt % 3 != 1:
                continue
            done = self.optmill(*self.diff, "-o", "failed", *SPLIT, status=2,
                                env=self.faulty("poison", attempt))
            self.assertEqual(len(re.findall(r'the task "\w+" failed 3 times', done.stderr)), 1)
            self.assertEqual((done.stdout, list(self.dir.glob("failed/*"))), ("", []))
            self.assertEqual(list(self.dir.glob("work/*")), [])
        self.assertGreater(attempt, 8)

    def test_workers_that_do_not_share_the_work_folder(self):
        run = self.start(OPTMILL, *self.diff, "-o", "out", "-j0", "--listen", self.endpoint,
                         "--work-dir=work", "--time-report", env={**os.environ, **FINE})
        run.wait_for("listening on")
        self.worker("-j2")
        self.assertIn("reduce.align", run.finish())
        self.assert_same_as_local()


class LessWork(LargeCase):
    def test_partitions_whose_checksums_agree_are_not_compared(self):
        def compared(*builds):
            done = self.optmill("diff", *builds, "--time-report", env={**os.environ, **FINE})
            self.assertIn("reduce.abridge", done.stderr)
            return "reduce.compare" in done.stderr

        first, second = self.nights(0, 2)
        self.assertTrue(compared(first, second))
        self.assertFalse(compared(first, self.store("build0", "again")))
