"""Bitstream remarks against the YAML of the same compile, and GCC's records against their JSON."""
import gzip
import json
import random
import shutil
import struct
from collections import Counter

from support import DATA, SHARED, Case, needs_shared, scratch_folder, tool

SOURCE = """int elsewhere(int);
static inline void add(int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
__attribute__((noinline)) int twice(int x) { return 2 * x; }
int sum(int *a, int *b, int n) {
    add(a, b, n);
    int total = 0;
    for (int i = 0; i < n; i++) total += twice(a[i]);
    return total;
}
int a[4096], b[4096];
int main(int count, char **words) {
    for (int i = 0; i < 100; i++) a[i] = sum(a, b, 4000 + count);
    return count > 5 ? elsewhere(count) : 0;
}
"""


class FormatCase(Case):
    def remarks(self, *paths, **options):
        return self.analyze(*paths, "--format", "json", **options)["remarks"]

    def problem(self, path):
        report = self.analyze(path, "--format", "json", status=3)
        self.assertEqual(len(report["problems"]), 1)
        return report["problems"][0]["message"], report["remarks"]["read"]

    def check_same(self, bitstream, yaml):
        rows = self.query(yaml)
        self.assertTrue(rows)
        self.assertEqual(self.query(bitstream), rows)


class Bitstream(FormatCase):
    @classmethod
    def setUpClass(cls):
        cls.build = scratch_folder(cls.addClassCleanup)
        (cls.build / "größe.c").write_text(SOURCE)
        tool("clang-22", "-O2", "-fprofile-generate", "größe.c", "-Wl,--defsym,elsewhere=twice",
             cwd=cls.build)
        tool("./a.out", cwd=cls.build, env={"LLVM_PROFILE_FILE": "a.profraw"})
        tool("llvm-profdata-22", "merge", "a.profraw", "-o", "a.profdata", cwd=cls.build)
        for form in ("yaml", "bitstream"):
            tool("clang-22", "-O2", "-g", f"-fsave-optimization-record={form}", "-c", "größe.c",
                 "-fprofile-use=a.profdata", "-o", "a.o", cwd=cls.build)
        cls.whole = (cls.build / "a.opt.bitstream").read_bytes()

    def test_a_build_gives_the_same_snapshot_in_both_formats(self):
        self.check_same(self.build / "a.opt.bitstream", self.build / "a.opt.yaml")
        self.assertTrue(any(row["hotness"] for row in self.query(self.build / "a.opt.bitstream")))
        for form in ("yaml", "bitstream"):
            self.analyze(self.build / f"a.opt.{form}", "--format", "json", out=form)
        self.assertEqual((self.dir / "yaml/results.optmill").read_bytes(),
                         (self.dir / "bitstream/results.optmill").read_bytes())

    def test_values_of_several_lines_and_several_batches(self):
        remark = "--- !Missed\nPass: p\nName: n\nFunction: f\nHotness: %d\nArgs:\n  - K: %s\n...\n"
        self.write("a.opt.yaml", remark % (2**32 - 1, "|\n      one\n      two") + "".join(
            remark % (i**2, f"v{i % 19_000}" + "w" * 1000) for i in range(20_000)))
        tool("llvm-remarkutil-22", "yaml2bitstream", "a.opt.yaml", "-o", "a.opt.bitstream",
             cwd=self.dir)
        rows = self.query("a.opt.bitstream", "--sort", "hotness", "--limit", "1500")
        self.assertEqual(rows[0]["message"], "one\ntwo\n")
        self.assertEqual(rows, self.query("a.opt.yaml", "--sort", "hotness", "--limit", "1500"))

    def test_string_numbers_of_every_length(self):
        argument = "  - K: v%d\n  - K: w%d\n    DebugLoc: { File: f%d, Line: %d, Column: 1 }\n"
        self.write("a.opt.yaml", "".join(
            "--- !Missed\nPass: p\nName: n\nDebugLoc: { File: a.c, Line: 1, Column: 1 }\n"
            "Function: f\nArgs:\n" + "".join(argument % (i, i, i, i * 40_000)
                                             for i in range(first, first + 100)) + "...\n"
            for first in range(0, 90_000, 100)))
        tool("llvm-remarkutil-22", "yaml2bitstream", "a.opt.yaml", "-o", "a.opt.bitstream",
             cwd=self.dir)
        self.assertRegex(self.optmill("opt-stats", "a.opt.yaml", "a.opt.bitstream").stdout,
                         r"^Total number of remarks +900\n")

    def test_remarks_that_share_some_of_their_strings(self):
        place = "\n    DebugLoc: { File: a.c, Line: %d, Column: 1 }"
        self.write("a.opt.yaml", "".join(
            f"--- !{kind}\nPass: {by}\nName: n\nFunction: f\nHotness: {hotness}\n"
            f"Args:\n  - {key}: n{where}\n...\n"
            for hotness in (5, 9, 5) for kind in ("Missed", "Passed") for by in "pq"
            for key in "KL" for where in ("", place % 1, place % 2)))
        tool("llvm-remarkutil-22", "yaml2bitstream", "a.opt.yaml", "-o", "a.opt.bitstream",
             cwd=self.dir)
        rows = self.query("a.opt.bitstream")
        self.assertEqual([(row["hotness"], row["count"]) for row in rows], [(9, 3)] * 24)
        self.assertEqual(rows, self.query("a.opt.yaml"))

    def test_strings_in_the_object_beside_the_file(self):
        self.check_same(DATA / "bitstream/macho-19.opt.bitstream",
                        DATA / "bitstream/macho-19.same.yaml")
        self.assertEqual(self.remarks(DATA / "bitstream/standalone-19.opt.bitstream")["read"], 21)

    def test_strings_in_a_slice_of_a_universal_object(self):
        image = (DATA / "bitstream/macho-19.o").read_bytes()
        slices = struct.pack(">10I", 0x01000007, 3, 64, 0, 0, 0x0100000C, 0, 64, len(image), 0)
        self.write("x.o", (b"\xCA\xFE\xBA\xBE\0\0\0\2" + slices).ljust(64, b"\0") + image)
        for processor in ("arm64", "x86_64"):
            shutil.copy(DATA / "bitstream/macho-19.opt.bitstream",
                        self.dir / f"x-{processor}.opt.bitstream")
        self.check_same("x-arm64.opt.bitstream", DATA / "bitstream/macho-19.same.yaml")
        self.assertEqual(self.problem("x-x86_64.opt.bitstream")[1], 0)

    def test_lost_strings_are_said_to_be_lost(self):
        shutil.copy(DATA / "bitstream/macho-19.opt.bitstream", self.dir / "a.opt.bitstream")
        shutil.copy(self.build / "a.o", self.dir)
        self.write("cut.opt.bitstream", self.whole[:len(self.whole) // 2])
        for name in ("a.opt.bitstream", "cut.opt.bitstream"):
            message, read = self.problem(name)
            self.assertRegex(message, "strings are missing.*YAML")
            self.assertEqual(read, 0)

    def test_damage_costs_only_the_remarks_that_it_touches(self):
        whole = (DATA / "bitstream/standalone-19.opt.bitstream").read_bytes()
        self.write("cut.opt.bitstream", whole[:-4])
        self.assertEqual(self.problem("cut.opt.bitstream"),
                         ("the file is cut short inside a block", 20))
        body = self.whole.index(b"\x25\x10\0\0") + 8  # of the first remark's block
        self.write("bad.opt.bitstream", self.whole[:body] + b"\xFF" * 4 + self.whole[body + 4:])
        self.assertEqual(self.problem("bad.opt.bitstream")[1],
                         self.remarks(self.build / "a.opt.yaml")["read"] - 1)

    def test_a_newer_version_and_an_empty_file(self):
        version = self.whole.index(b"\x21\x0C\0\0") + 8  # the first meta block's body
        self.write("new.opt.bitstream", self.whole[:version] + b"\x14" + self.whole[version + 1:])
        self.assertIn("version 2 is too new", self.problem("new.opt.bitstream")[0])
        self.write("empty.opt.bitstream", b"")
        self.assertEqual(self.remarks("empty.opt.bitstream")["read"], 0)

    def test_changed_bits_never_crash(self):
        rng = random.Random(1)
        for i in range(400):
            changed = bytearray(self.whole)
            for _ in range(rng.randrange(1, 4)):
                changed[rng.randrange(4, 700)] ^= 1 << rng.randrange(8)
            self.write(f"in/{i}.opt.bitstream", bytes(changed))
        report = self.analyze("in", "--format", "json", status=3)
        self.assertFalse([row for row in report["problems"] if "worker" in row["message"]])
        self.assertTrue(report["remarks"]["read"])


def flattened(items):
    for item in items:
        yield item
        yield from flattened(item.get("children", []))


class Gcc(FormatCase):
    KINDS = {"success": "Passed", "failure": "Missed", "note": "Analysis", "scope": "Analysis"}

    @classmethod
    def setUpClass(cls):
        cls.build = scratch_folder(cls.addClassCleanup)
        (cls.build / "a.c").write_text(SOURCE)
        tool("gcc", "-O3", "-g", "-fsave-optimization-record", "-c", "a.c", cwd=cls.build)
        cls.record = cls.build / "a.c.opt-record.json.gz"
        cls.document = json.loads(gzip.decompress(cls.record.read_bytes()))

    def check_counts(self, path):
        _, passes, records = json.loads(gzip.decompress(path.read_bytes()))
        names = {item["id"]: item["name"] for item in flattened(passes)}
        expected = Counter((self.KINDS[record["kind"]], names[record["pass"]],
                            record.get("location", {}).get("line", 0))
                           for record in flattened(records))
        found = Counter()
        for row in self.query(path):
            found[row["kind"], row["pass"], row["line"] or 0] += row["count"]
        self.assertEqual(found, expected)

    def test_every_record_is_a_remark(self):
        self.check_counts(self.record)
        self.assertFalse([row for row in self.query(self.record) if row["hotness"] is not None])

    def test_messages_chains_and_functions(self):
        rows = {(row["function"], row["line"], row["message"]) for row in self.query(self.record)}
        self.assertIn(
            ("sum", 2, "loop vectorized using 16 byte vectors [in add, inlined into sum]"), rows)
        self.assertIn(("main", 13, "not inlinable: main -> elsewhere, function body not available"),
                      rows)
        self.analyze(self.build, "--source-dir", self.build)
        self.assertIn("elsewhere", (self.dir / "out/index.html").read_text())

    def test_functions_get_their_linkage_names(self):
        self.write("a.cpp", "int far(int); inline int near(int x) { return far(x) + 1; }\n"
                   "int caller(int x) { return near(x) * 2; }\n")
        tool("g++", "-O2", "-g", "-fsave-optimization-record", "-c", "a.cpp", cwd=self.dir)
        rows = self.query("a.cpp.opt-record.json.gz", "--text", "not inlinable")
        self.assertEqual({row["function"] for row in rows}, {"_Z6calleri"})

    def test_text_about_what_comes_next_is_no_part_of_a_record(self):
        about, passes, _ = self.document
        heading = "\nAnalyzing loop at a.c:9\n"
        records = [("failure", ["couldn't vectorize loop\n", heading]),
                   ("failure", ["no type for ", {"stmt": "x = y;\n"}, "of int\n"]),
                   ("success", ["inlined\n", "Unit growth: 1%\n"]),
                   ("note", ["costs:\n", "  vector: 4\n", heading])]
        self.write("a.c.opt-record.json", json.dumps([about, passes, [
            {"kind": kind, "message": message, "function": "f", "pass": passes[0]["id"],
             "location": {"file": "a.c", "line": line, "column": 1}}
            for line, (kind, message) in enumerate(records, 1)]]))
        self.assertEqual([row["message"] for row in self.query("a.c.opt-record.json")],
                         ["couldn't vectorize loop", "no type for x = y;\nof int", "inlined",
                          "costs:\n  vector: 4"])

    def test_measured_counts_are_hotness(self):
        self.write("a.c", SOURCE.replace("elsewhere(int);", "elsewhere(int x) { return x; }"))
        tool("gcc", "-O2", "-fprofile-generate", "-c", "a.c", cwd=self.dir)
        tool("gcc", "-fprofile-generate", "a.o", "-o", "train", cwd=self.dir)
        tool("./train", cwd=self.dir)
        tool("gcc", "-O2", "-fprofile-use", "-fsave-optimization-record", "-c", "a.c", cwd=self.dir)
        hotness = {row["hotness"] for row in self.query("a.c.opt-record.json.gz")}
        self.assertEqual(max(filter(None, hotness)), 400100)

    def test_a_record_saved_again(self):
        text = "\ufeff" + json.dumps(self.document, indent=1, sort_keys=True) + "\n\n"
        self.write("a.c.opt-record.json", text.replace("\n", "\r\n"))
        self.assertEqual(self.query("a.c.opt-record.json"), self.query(self.record))

    def test_damage(self):
        about, passes, records = self.document
        flat = [{key: value for key, value in record.items() if key != "children"}
                for record in records[:5]]
        name = "a.c.opt-record.json"
        self.write(name, json.dumps([about, passes, flat])[:-10])
        self.assertEqual(self.problem(name), ("the JSON is cut short", 4))
        self.write(name, json.dumps([about, passes, [{**flat[0], "kind": "new"}, *flat]]))
        self.assertEqual(self.problem(name), ('a record\'s kind "new" is not known', 5))
        self.write(name, json.dumps([{**about, "format": "2"}, passes, flat]))
        self.assertIn('format "2"', self.problem(name)[0])
        self.write(name, json.dumps([about, passes])[:-1] + "," + '[{"children":' * 500)
        self.assertIn("limit", self.problem(name)[0])
        self.write(name + ".gz", self.record.read_bytes()[:-200])
        self.assertIn("cut short", self.problem(name + ".gz")[0])

    @needs_shared
    def test_shared_record(self):
        self.check_counts(SHARED / "data/remarks/gcc/loops.c.opt-record.json.gz")


@needs_shared
class SharedBitstreams(FormatCase):
    def test_same_content(self):
        data = SHARED / "data/remarks"
        same = {"elf-22": "clang-22/loops.opt", "elf-22-hot": "pgo/main.opt",
                **{f"macho-{v}": f"bitstream/macho-{v}.same" for v in (14, 19, 22)}}
        for name, yaml in same.items():
            self.check_same(data / f"bitstream/{name}.opt.bitstream", data / f"{yaml}.yaml")

    def test_lost_strings(self):
        for path in ("cases/remarks/bitstream-no-strings",
                     "data/remarks/bitstream/elf-19-no-strings.opt.bitstream"):
            message, read = self.problem(SHARED / path)
            self.assertRegex(message, "strings are missing.*YAML")
            self.assertEqual(read, 0)
