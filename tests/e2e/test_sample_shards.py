"""Sample profiles that workers merge give the results of those that the coordinator does."""
import os
import random
import shutil

import random_program
import test_partitions
from profile_support import CASES, KINDS, PROFILES
from test_partitions import FINE
from test_sample_merge import TWINS, random_profile


def write_fleet(case, kind, count=6):
    """Profiles that disagree in every way. Returns their paths."""
    rng = random.Random(kind)
    paths = [case.write(f"{kind}/{i}.prof", random_profile(rng, kind)) for i in range(count)]
    for real in sorted((PROFILES / kind).iterdir()):
        paths.append(shutil.copy(real, case.dir / kind / f"{real.stem}.prof"))
    if kind == "line":
        paths += [case.write(f"line/twin{i}.prof", f"{twin}:9:1\n 1: 9\nf{i}:3:0\n 1: 3 {twin}:3\n")
                  for i, twin in enumerate(TWINS)]
        paths.append(shutil.copy(CASES / "hashed.ext", case.dir / "line/hashed.prof"))
    return paths


class Analyze(test_partitions.SplitCase):
    def assert_shards_alike(self, *arguments):
        whole = self.optmill("analyze", *arguments, "-o", "local", "--memory=1T",
                             env={**os.environ, **FINE})
        self.assertEqual(self.tasks("local")["shard"], 0)
        self.assertEqual(self.run_split(*arguments).stderr, whole.stderr)
        self.assertGreater(self.tasks()["shard"], 1)
        self.assert_same_as_local()
        self.assert_cleaned()

    def test_every_kind_beside_remarks_that_are_split_or_not(self):
        for kind in KINDS:
            write_fleet(self, kind)
        self.assert_shards_alike(*KINDS)
        random_program.write(self.dir / "build", 3)
        self.assert_shards_alike(*KINDS, "build")
        self.assertGreater(self.tasks()["merge"], 2)

    def test_a_snapshot_and_more_profiles(self):
        first, *others = write_fleet(self, "probe")
        self.optmill("analyze", *others, "-o", "first")
        self.assert_shards_alike("first", first)

    def test_what_was_merged_before_the_limit_keeps_its_place(self):
        self.write("probe/0.prof", "main:5:1\n 1: 5\n !CFGChecksum: 3\n")
        self.write("probe/1.prof", "main:7:1\n 1: 7\n !CFGChecksum: 4\n")
        shutil.copy(PROFILES / "probe/lua-calls.txt", self.dir / "probe/2.prof")
        self.assert_shards_alike("probe", "-j1")

    def test_a_second_night_is_found_in_the_cache(self):
        write_fleet(self, "cs")
        for _ in range(2):
            self.assert_shards_alike("cs", "--cache=cache")
        self.assertEqual(self.tasks(cached=False), {})
