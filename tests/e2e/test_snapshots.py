"""results.optmill: merging, old versions, damage, and questions that read only some of it."""
import functools
import gzip
import json
import random
import unittest

from remark_support import real_build, remark
from support import DATA, OPTMILL, Case, scratch_folder, tool

FILES, FUNCTIONS, LINES = 40, 30, 50


@functools.cache
def large_build():
    """A folder with remarks for several partitions, a profile, and their report in out/."""
    folder = scratch_folder(unittest.addModuleCleanup)
    chance = random.Random(1)
    profile = []
    for file in range(FILES):
        remarks = []
        for number in range(FUNCTIONS):
            space, name = f"space{file:02}", f"work{number:02}"
            function = f"_ZN{len(space)}{space}{len(name)}{name}ESsm"
            for line in range(LINES):
                path = chance.choice([f"src/{space}.cc"] * 7 + ["all.h", "src/../all.h", None])
                remarks.append(remark(file=path, line=line + 1, function=function, text=line,
                                      pass_=chance.choice(["inline", "gvn"]), callee="_Z6helperv"))
            count = 9000 if (file, number) == (7, 7) else chance.randrange(1, 99)
            profile.append(f"{function}:{count}:{count}\n 1: {count}\n")
        (folder / f"{file}.opt.yaml").write_text("".join(remarks))
    (folder / "run.prof").write_text("".join(profile))
    tool(OPTMILL, "analyze", folder, "-o", folder / "out", "--format", "json")
    return folder


def parts_of(snapshot):
    """Each part's name, and where its head starts and its body ends."""
    parts, start = [], 12
    while start < len(snapshot) - 8:
        end = start + 16 + int.from_bytes(snapshot[start:start + 8], "little")
        name_size = snapshot[start + 17] & 31
        parts.append((snapshot[start + 18:][:name_size].decode(), start, end))
        start = end
    return parts


def flipped(snapshot, *offsets):
    damaged = bytearray(snapshot)
    for offset in offsets:
        damaged[offset] ^= 1
    return bytes(damaged)


def keys_of(model, value):
    """`value` without the keys that later releases added to `model`."""
    if isinstance(model, dict):
        return {key: keys_of(model[key], value[key]) for key in model}
    if isinstance(model, list):
        return [keys_of(*pair) for pair in zip(model, value, strict=True)]
    return value


class Snapshots(Case):
    def test_two_halves_give_the_whole(self):
        files = sorted(path for path in real_build().rglob("*.*")
                       if path.suffix not in (".c", ".h", ".cpp"))
        self.analyze(*files, out="whole")
        self.analyze(*files[:len(files) // 2], out="a")
        self.analyze(*files[len(files) // 2:], out="b")
        self.analyze("a", "b/results.optmill", out="joined")
        for name in ("report.json", "report.txt", "results.optmill"):
            self.assertEqual((self.dir / "joined" / name).read_bytes(),
                             (self.dir / "whole" / name).read_bytes(), name)

    def test_its_bytes_depend_on_its_content_alone(self):
        first = large_build() / "out/results.optmill"
        self.analyze(first, "-j1", "--format", "json")
        self.assertEqual((self.dir / "out/results.optmill").read_bytes(), first.read_bytes())

    def test_problems_travel_with_it(self):
        self.write("a.opt.yaml", remark() + "junk\n")
        first = self.analyze("a.opt.yaml", status=3)
        self.assertEqual(self.analyze("out", out="again", status=3), first)
        self.assertIn("a.opt.yaml", self.optmill("query", "out", "--pass=gvn", status=3).stderr)

    def test_every_version_opens_whole(self):
        samples = sorted((DATA / "snapshots").glob("*.optmill"))
        self.assertEqual({sample.read_bytes()[8] for sample in samples}, {1, 2})
        for sample in samples:
            wanted = json.loads(sample.with_suffix(".json").read_text())
            packed = self.write("packed.optmill.gz", gzip.compress(sample.read_bytes()))
            for path in sample, packed:
                report = self.analyze(path, status=3)
                for key, value in wanted.items():
                    self.assertEqual(keys_of(value, report[key]), value, key)
                self.assertEqual(len(self.query(path, "--pass=licm", "--path=.", status=3)),
                                 wanted["remarks"]["by_pass"]["licm"])

    def test_one_function_may_fill_several_partitions(self):
        self.write("a.opt.yaml", "".join(remark(line=line) for line in range(1, 70_001)))
        self.analyze("a.opt.yaml", "--format", "json")
        parts = parts_of((self.dir / "out/results.optmill").read_bytes())
        self.assertEqual([name for name, *_ in parts], ["remarks"] * 3 + ["guide"] * 3 + ["index"])
        self.assertEqual(self.optmill("query", "out", "--function=f").stdout.count("\n"), 70_000)


class Damage(Case):
    def setUp(self):
        super().setUp()
        self.good = (large_build() / "out/results.optmill").read_bytes()
        self.parts = parts_of(self.good)

    def count(self, snapshot, *filters, status=3):
        """How many rows a query gives, and its messages."""
        done = self.optmill("query", self.write("bad.optmill", snapshot), *filters, status=status)
        return done.stdout.count("\n"), done.stderr

    def spans(self, wanted):
        return [(start, end) for name, start, end in self.parts if name == wanted]

    def test_a_damaged_partition_costs_only_itself(self):
        start, end = self.spans("remarks")[1]
        for offset in start, start + 8, end - 1:
            self.write("bad.optmill", flipped(self.good, offset))
            report = self.analyze("bad.optmill", "--format", "json", status=3)
            problem, = report["problems"]
            self.assertEqual((problem["path"], problem["offset"]), ("bad.optmill", start))
            self.assertRegex(problem["message"], r"remarks, from the function _ZN7space.*checksum")
            self.assertEqual(report["profiles"][0]["functions"], FILES * FUNCTIONS)
        rows = self.query("bad.optmill", status=3)
        every = sorted({row["function"] for row in self.query(large_build() / "out")})
        lost = sorted(set(every) - {row["function"] for row in rows})
        self.assertIn(lost[0], problem["message"])
        self.assertEqual(lost, every[every.index(lost[0]):][:len(lost)])
        self.assertEqual(len(rows), (len(every) - len(lost)) * LINES)
        self.assertLess(len(lost), len(every) / 2)

    def test_one_that_is_cut_short_keeps_the_parts_before_the_cut(self):
        start, end = self.spans("remarks")[1]
        count, message = self.count(self.good[:end - 1])
        self.assertRegex(message, f"{start:#x}.*cut short")
        self.assertEqual(count + self.count(flipped(self.good, self.parts[0][2] - 1))[0],
                         FILES * FUNCTIONS * LINES)

    def test_a_damaged_index_or_guide_costs_no_remark(self):
        guide = [end - 1 for _, end in self.spans("guide")]
        for offsets, question in (([len(self.good) - 1], "--function=space39"),
                                  ([len(self.good) - 12], "--function=space39"),
                                  (guide, "--function=space39"), (guide, "--path=src/space39")):
            count, message = self.count(flipped(self.good, *offsets), question)
            self.assertEqual(count, self.count(self.good, question, status=0)[0])
            self.assertGreater(count, 1000)
            self.assertRegex(message, "bad.optmill.*(index|guide)")

    def test_a_question_reads_only_the_partitions_that_it_needs(self):
        snapshot = flipped(self.good, *(end - 1 for name, _, end in self.parts[2:]
                                        if name not in ("guide", "index")))
        for question in ("--function=space00::work07", "--function=7space006work07",
                         r"--function=zebra|space01::work0.\b", "--path=src/space01",
                         "--function=zebra"):
            self.assertEqual(self.count(snapshot, question, status=0),
                             self.count(self.good, question, status=0))
        self.assertIn("checksum", self.count(snapshot, "--path=all.h")[1])

    def test_one_of_which_nothing_is_left_is_refused(self):
        old = (DATA / "snapshots/version-1.optmill").read_bytes()
        self.write("a.opt.yaml", remark())
        for bad, cause in [(self.good[:40], "cut short"), (self.good[:10], "cut short"),
                           (self.good[:5], "not an optmill snapshot"),
                           (self.good[:8] + b"\x09" + self.good[9:], "has version 9"),
                           (old[:-9], "cut short"), (flipped(old, 30), "checksum")]:
            self.assertIn(cause, self.count(bad, status=2)[1])
            self.assertEqual(self.count(bad, "a.opt.yaml")[0], 1)

    def test_a_comparison_with_it_is_incomplete(self):
        self.write("bad.optmill", flipped(self.good, self.spans("remarks")[1][1] - 1))
        self.optmill("diff", large_build() / "out", "bad.optmill", "--fail-on=lost-optimization",
                     status=3)
        report = json.loads((self.dir / "optmill-diff/diff.json").read_text())
        self.assertEqual((report["verdict"], report["remarks"]["lost"]), ("incomplete", []))


class Questions(Case):
    """A snapshot answers from single partitions what the inputs answer from the whole build."""

    def assert_same_answers(self, inputs, snapshot, questions):
        for question in questions:
            with self.subTest(question):
                rows = self.query(*inputs, *question.split())
                self.assertTrue(rows)
                self.assertEqual(self.query(snapshot, *question.split()), rows)

    def test_with_hotness_from_a_profile(self):
        self.assert_same_answers([large_build()], large_build() / "out", [
            "--function=space13::work2", "--function=(?i)SPACE13", "--function=space1[23]::work01",
            "--function=space13::work01.std::string,.unsigned", "--function=work29 --path=^$",
            "--function=unsigned --function=zebra --text=helper..7$",
            "--path=src/../all.h --pass=gvn", "--exclude-path=space|^$ --sort=hotness --limit=99",
            "--min-hotness=5000", "--max-hotness=1 --exclude-function=space0"])

    def test_in_a_real_build(self):
        self.analyze(real_build())
        self.assert_same_answers([real_build()], "out", [
            "--function=basic_string", "--function=operator", "--function=lookup", "--kind=missed",
            "--path=bits/../bits|stl_tree", "--path=pixel", "--text=std::_Rb_tree"])

    def test_in_files_of_one_name_from_several_crates(self):
        app, dep = "_ZN3app3run17h0123456789abcdefE", "_ZN3dep4fold17h0123456789abcdefE"
        self.write("r.opt.yaml", "".join(
            remark("Analysis", "prologepilog", "StackSize", "src/lib.rs", line, function)
            .replace("Column: 3", "Column: 0") for line, function in [(10, app), (50, dep)]))
        self.analyze("r.opt.yaml")
        self.assertEqual(self.query("out", "--function=fold")[0]["file"], "[dep]/src/lib.rs")
        self.assert_same_answers(["r.opt.yaml"], "out",
                                 ["--function=app::run", "--path=dep", "--path=^src"])

    def test_for_functions_of_one_name(self):
        def inlined(file):
            return remark("Passed", "inline", "Inlined", "all.h", function="init").replace(
                "Args:\n", "Args:\n  - Caller:          init\n"
                f"    DebugLoc:        {{ File: {file}, Line: 9, Column: 0 }}\n")

        self.write("a.opt.yaml", inlined("a.c") +
                   remark(pass_="licm", file="all.h", function="init"))
        self.write("b.opt.yaml", inlined("b.c").replace("not inlined", "other"))
        self.analyze("a.opt.yaml", "b.opt.yaml")
        self.assert_same_answers(["a.opt.yaml", "b.opt.yaml"], "out",
                                 ["--text=not.inlined", "--function=init"])

    def test_beside_other_inputs(self):
        self.write("a.opt.yaml", remark(hotness=1))
        self.analyze("a.opt.yaml")
        self.write("b.opt.yaml", remark(hotness=9))
        row, = self.query("out", "b.opt.yaml", "--min-hotness=5")
        self.assertEqual(row["count"], 2)
