"""Sample profiles that workers merge give the results of those that the coordinator does."""
import os
import random
import shutil
import unittest

import random_program
import test_partitions
from farm_support import with_faults
from profile_support import CASES, KINDS, PROFILES
from support import OPTMILL, tool
from test_faults import CAN_MOUNT
from test_partitions import FINE, SPLIT
from test_sample_encodings import VTABLES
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


class Merge(test_partitions.SplitCase):
    def merge(self, *arguments, env=os.environ, **options):
        return self.optmill("profdata", "merge", "--sample", *arguments, env={**env, **FINE},
                            **options)

    def in_shards(self, *arguments, **options):
        return self.merge(*SPLIT, *arguments, "--info-output-file=tables", "-o", "ours", **options)

    def assert_as_whole(self):
        self.assertEqual((self.dir / "ours").read_bytes(), (self.dir / "whole").read_bytes())
        tables = (self.dir / "tables").read_text()
        (self.dir / "tables").unlink()
        self.assertIn("reduce.write-samples", tables)
        self.assert_cleaned()
        return tables

    def assert_merges_alike(self, *arguments):
        whole = self.merge(*arguments, "--memory=1T", "--time-report", "-o", "whole").stderr
        self.assertNotIn("reduce.", whole)
        warnings = [line for line in whole.splitlines() if line.startswith("optmill:")]
        self.assertEqual(self.in_shards(*arguments).stderr.splitlines(), warnings)
        self.assert_as_whole()

    def test_every_kind_and_encoding(self):
        for kind in KINDS:
            first, *others = write_fleet(self, kind)
            for flags in (["--text"], ["--extbinary", "-j3"],
                          ["--use-md5", "--compress-all-sections", "--no-function=^a|luaH"],
                          ["--binary"] if kind == "line" else ["--text", "--function=nothing"]):
                with self.subTest(kind=kind, flags=flags):
                    self.assert_merges_alike(*flags, f"--weighted-input=3,{first}", *others)

    def test_vtables_attributes_and_symbols(self):
        self.merge(self.write("preinlined", "f:9:1\n 2: g:2\n  1: 2\n  !Attributes: 6\n"), "-o",
                   "listed", "--prof-sym-list", self.write("symbols", "cold\n"))
        inputs = ["listed", PROFILES / "line/lua-calls.txt", self.write("vtables", VTABLES),
                  self.write("alone", "f:1:1\n 1: 1\n 3: vtables _ZTV1A:1\n")]
        for flag in "--text", "--extbinary", "--extbinary-write-vtable-type-prof":
            self.assert_merges_alike(flag, *inputs)

    def test_names_come_from_other_shards_and_from_objects(self):
        self.write("a.c", "int luaH_get(void) { return 1; }\nint luaD_call(void) { return 2; }\n")
        tool("clang-22", "-c", "a.c", cwd=self.dir)
        hashed = PROFILES / "encodings/line-strings.md5.llvm14.ext"
        for flag in "--text", "--extbinary":
            self.assert_merges_alike(flag, hashed, "a.o", PROFILES / "line/lua-calls.txt")

    def test_a_compressed_section_that_is_not_held_whole(self):
        rng = random.Random(0)
        self.write("noise", "".join(
            f"f{i}:1:1\n" + "".join(f" {at}: {rng.getrandbits(63)}\n" for at in range(1400))
            for i in range(100)))
        self.assert_merges_alike("--compress-all-sections", "noise")
        self.assertGreater((self.dir / "ours").stat().st_size, 2 ** 20)

    def test_a_damaged_input_is_left_out(self):
        self.assert_merges_alike("--failure-mode=all", *write_fleet(self, "line"),
                                 self.write("bad", "f:1:1\n?\n"))

    def test_a_worker_is_killed_in_any_stage(self):
        inputs = write_fleet(self, "probe", count=1)
        self.merge(*inputs, "-o", "whole", "--memory=1T")
        # Reading, dealing, merging, surveying and encoding take at least two attempts each.
        for attempt in range(1, 15, 3):
            self.in_shards(*inputs, "-j2", env={**with_faults(), "WORK_FAULT": "once",
                                                "WORK_FAULT_FROM": str(attempt)})
            (self.dir / "died").unlink()
            self.assertIn("retries: 1", self.assert_as_whole())

    @unittest.skipUnless(CAN_MOUNT, "this user may not mount a file system")
    def test_a_work_folder_that_fills_up_at_any_stage(self):
        inputs = " ".join(map(str, write_fleet(self, "line")))
        outcomes = set()
        # Text takes sixty times the room of these rows, so only the last stage needs much.
        inputs += " " + str(self.write("wordy", "f:1:1\n" + "".join(
            f" {at}: {'g' * 400}:1\n" for at in range(3000))))
        self.merge(*inputs.split(), "--text", "-o", "whole", "--memory=1T")
        for room in 4, 150, 900, 4000:
            self.write("ours", "last night's")
            script = f"""mkdir -p work && mount -t tmpfs -o size={room}K none work
                "$0" profdata merge --sample --text {inputs} -o ours {" ".join(SPLIT)}; echo $?
                ls work"""
            done = self.optmill("-rm", "sh", "-c", script, OPTMILL, program="unshare",
                                env={**os.environ, **FINE})
            failed = done.stdout != "0\n"
            outcomes.add((done.stdout, "not written" in done.stderr))
            self.assertEqual(failed, "No space left on device (--work-dir)" in done.stderr)
            self.assertEqual([path.read_text() for path in self.dir.glob("ours*")],
                             ["last night's" if failed else (self.dir / "whole").read_text()])
        self.assertEqual(outcomes, {("0\n", False), ("1\n", False), ("1\n", True)})

    def test_a_farm_without_a_shared_folder(self):
        inputs = write_fleet(self, "cs")
        self.merge(*inputs, "-o", "whole", "--memory=1T")
        run = self.start(OPTMILL, "profdata", "merge", "--sample", *inputs, "-o", "ours",
                         "--work-dir=work", "--info-output-file=tables", "--listen", self.endpoint,
                         "--min-workers=1", "-j1", env={**os.environ, **FINE})
        run.wait_for("listening on")
        self.worker("--name=far").finish()
        run.finish()
        self.assertRegex(self.assert_as_whole(), r"far\S* +[1-9]")
