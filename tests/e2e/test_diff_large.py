"""Large builds are abridged before they are compared, which must not show in the results."""
import json
import os
import random
import re
import shutil

import random_program
from remark_support import real_build
from site_support import remark
from support import Case, report_files
from test_partitions import ALL_FORMATS, FINE, SPLIT

RULES = [f"--fail-on={rule}" for rule in (
    "lost-optimization=1%", "stack=1", "spills=1", "lost-optimization,function=m3?",
    "lost-optimization,callee=f2*,pass=sink", "lost-optimization,file=*/z.c",
    "lost-optimization,file=nowhere")]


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
        lambda: texts + [text.replace(name, other + "y") for text in texts
                         if function_of(text) == name],
        lambda: [re.sub(rf"({file}'?, Line: )([1-9])", r"\g<1>1\2", text) for text in texts],
        lambda: [text.replace(file, "moved/" + file) for text in texts],
        lambda: [text for text in texts if file not in text or file == "shared.h"],
        lambda: [text.replace("Hotness: 70", "Hotness: 7000") for text in texts],
    ])()


class LargeCase(Case):
    def assert_abridged_alike(self, *arguments, stage="reduce.abridge"):
        """Returns diff.json, if there is one."""
        whole = self.optmill(*arguments, "-o", "whole", status=(0, 1, 3))
        expected = report_files(self.dir / "whole")
        shutil.rmtree(self.dir / "whole")
        done = self.optmill(*arguments, "-o", "whole", *SPLIT, "--info-output-file=times",
                            env={**os.environ, **FINE}, status=whole.returncode)
        self.assertIn(stage, (self.dir / "times").read_text())
        (self.dir / "times").unlink()
        found = report_files(self.dir / "whole")
        # The report on a build has another layout if it counts as large.
        for name in expected:
            if arguments[0] != "analyze" or name.startswith("diff."):
                self.assertEqual(found[name].decode(), expected[name].decode(), name)
        self.assertEqual((done.stdout, done.stderr), (whole.stdout, whole.stderr))
        self.assertEqual(list((self.dir / "work").iterdir()), [])
        shutil.rmtree(self.dir / "whole")
        return json.loads(found.get("diff.json", "null"))

    def store(self, build, name):
        self.optmill("analyze", build, "-o", name, "--format=json", env={**os.environ, **FINE},
                     status=None)
        return name

    def nights(self, seed, count):
        pick, texts = random.Random(seed), list(random_program.Program(seed, seed % 2).remarks())
        for night in range(count):
            for part in range(4):
                self.write(f"build{night}/{part}.opt.yaml", "".join(texts[part::4]) * 4)
            yield self.store(f"build{night}", f"night{night}")
            for _ in range(pick.randint(1, 5)):
                texts = edit(texts, pick)


class SameResults(LargeCase):
    def test_random_edits(self):
        counts = []
        for seed in range(12):
            with self.subTest(seed):
                found = self.assert_abridged_alike("diff", *self.nights(seed, 2), ALL_FORMATS,
                                                   *RULES)
                counts.append(len(found["remarks"]["lost"]))
        self.assertTrue(any(counts))

    def test_histories(self):
        for seed in range(4):
            with self.subTest(seed):
                self.assert_abridged_alike("history", *self.nights(seed, 5))

    def test_baselines_and_trees(self):
        for seed in range(3):
            with self.subTest(seed):
                first, second, _ = self.nights(seed, 3)
                self.assert_abridged_alike("analyze", "build2", "--baseline", first, "--baseline",
                                           second, *RULES, "--format=json,text",
                                           stage="reduce.merge")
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


class LessWork(LargeCase):
    def test_partitions_whose_checksums_agree_are_not_compared(self):
        def compared(*builds):
            done = self.optmill("diff", *builds, "--time-report", env={**os.environ, **FINE})
            self.assertIn("reduce.abridge", done.stderr)
            return "reduce.compare" in done.stderr

        first, second = self.nights(0, 2)
        self.assertTrue(compared(first, second))
        self.assertFalse(compared(first, self.store("build0", "again")))
