"""The limits of docs/limits.md, under caps on memory and time.

Those of traces, profiles' text, DWARF and probes are tested beside their readers.
"""
import gzip
import json
import resource
import subprocess

from support import DATA, RELEASE, Case

MIB = 1 << 20
GIB = 1 << 30


def cap(memory):
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def remark(function="f", text="x"):
    return (f"--- !Missed\nPass: inline\nName: NoDefinition\n"
            f"DebugLoc: {{ File: a.c, Line: 1, Column: 1 }}\nFunction: {function}\n"
            f"Args:\n  - String: {text}\n...\n")


def zstd(content):
    return subprocess.run(["zstd", "-q"], input=content, capture_output=True, check=True).stdout


class Limits(Case):
    def capped(self, *arguments, status, memory=500 * MIB):
        return self.optmill(*arguments, status=status, program=RELEASE,
                            preexec_fn=lambda: cap(memory))

    def refusals(self, good=1):
        """Analyses the folder `in` with one more good remark, which must survive."""
        self.write("in/good.opt.yaml", remark("good"))
        self.capped("analyze", "in", "-o", "out", status=3)
        report = json.loads((self.dir / "out/report.json").read_text())
        self.assertEqual(report["remarks"]["read"], good)
        return "\n".join(f"{row['path']}: {row['message']}" for row in report["problems"])

    def bomb(self, name, head, filler, size):
        self.write(f"in/{name}.zst", zstd(head) + zstd(filler * (32 * MIB)) * (size // (32 * MIB)))

    def sparse(self, name, head, size):
        with open(self.write(name, head), "r+b") as file:
            file.truncate(size)

    def test_a_huge_remark_costs_only_itself(self):
        self.write("in/big.opt.yaml", remark("a") + remark(text="x" * 9 * MIB) + remark("b"))
        self.write("in/fits.opt.yaml", remark(text="x" * 7 * MIB))
        self.assertRegex(self.refusals(good=4), r"\Ain/big.opt.yaml: .*limit of 8 MiB\Z")

    def test_endless_lines(self):
        self.bomb("a.opt.yaml", b"--- !Missed\nPass: ", b"x", GIB)
        self.bomb("a.json", b'{"traceEvents":[{"name":"', b"x", GIB)
        self.bomb("a.opt-record.json", b'[{"format":"', b"x", GIB)
        self.bomb("a.prof", b"main:1:1\n 1: 1\n 2: 1 ", b"x", GIB)
        messages = self.refusals()
        for name in "a.opt.yaml", "a.json", "a.opt-record.json", "a.prof":
            self.assertRegex(messages, f"{name}.zst: .*limit")

    def test_nesting(self):
        self.write("in/a.opt.yaml", remark(text="[" * MIB))
        self.write("in/a.opt-record.json.gz", gzip.compress(b"[" * MIB))
        self.write("in/a.stats", '{"a.b": 1, "c.d": ' + "[" * MIB)
        messages = self.refusals()
        self.assertRegex(messages, "a.opt.yaml: .*limit of 16")
        self.assertRegex(messages, "a.opt-record.json.gz: .*limit of 256")
        self.assertRegex(messages, "a.stats: .*limit of 256")

    def test_files_that_are_read_whole(self):
        for name, sample, limit in (
                ("a.bitstream", "bitstream/standalone-19.opt.bitstream", 2),
                ("a.profraw", "profiles/cases/plain.profraw", 4),
                ("a.prof", "profiles/cases/hashed.ext", 4), ("a.o", "probes/clang19.o", 4)):
            head = (DATA / sample).read_bytes()
            self.bomb(name, head, b"\0", limit * GIB)
            if name != "a.o":
                self.sparse(f"in/{name}", head, limit * GIB + 1)
            with self.subTest(name=name):
                messages = self.refusals()
                self.assertIn(f"{name}.zst: it unpacks to more than the limit of {limit} GiB",
                              messages)
                if name != "a.o":
                    self.assertIn(f"{name}: larger than the limit of {limit} GiB", messages)
            for path in (self.dir / "in").iterdir():
                path.unlink()

    def test_a_huge_snapshot(self):
        one_part = b"\2\0\0\0" + (5 * GIB).to_bytes(8, "little")
        for start, cause in (b"\1", "limit of 64 GiB"), (one_part, "limit of 4 GiB"):
            self.sparse("a.optmill", b"\x89optmill" + start, 64 * GIB + 1)
            self.assertIn(cause, self.capped("analyze", "a.optmill", status=2).stderr)

    def test_names_past_a_limit_stay_mangled(self):
        # Each pair holds the one before it twice, so the readable name doubles 30 times.
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        doubling = "_Z1f1AIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits[:30])
        names = {"_Z1fv": "f()", doubling: doubling, "_Z1f" + "P" * MIB + "i": None,
                 "_Z1f" + "P" * 16000 + "i": "f(int" + "*" * 16000 + ")"}
        for name, shown in names.items():
            self.write("a.opt.yaml", remark(name))
            self.assertIn(shown or name, self.capped("query", "a.opt.yaml", "--format=jsonl",
                                                     status=0).stdout)
            self.capped("analyze", "a.opt.yaml", status=0)

    def test_a_huge_source_file(self):
        self.write("a.opt.yaml", remark())
        self.sparse("a.c", "int f(void);\n" * 1000, 8 * GIB)
        self.assertIn("a.c", self.capped("analyze", "a.opt.yaml", status=0).stderr)

    def test_a_file_of_rubbish_lists_a_hundred_places(self):
        self.write("in/a.opt.yaml", "--- !Missed\n: [\n...\n" * 5000)
        messages = self.refusals().splitlines()
        self.assertEqual(len(messages), 101)
        self.assertIn("in/a.opt.yaml: damaged in 4900 more places than are listed", messages)

    def test_an_endless_list_of_inputs(self):
        done = self.capped("analyze", "--files-from", "/dev/zero", status=2, memory=3 * GIB)
        self.assertIn("limit of 1 GiB", done.stderr)

    def test_settings(self):
        self.write("a.opt.yaml", remark())
        for flags, message in (
                (["--config", "/dev/zero"], "limit of 16 MiB"),
                (["--config", self.write("deep", "inputs: " + "[" * MIB)], "limit of 16"),
                (["--config", self.write("alias", "inputs: &a [b]\npass: *a")], "alias"),
                (["-j", 1025], "1024")):
            with self.subTest(message=message):
                self.assertIn(message,
                              self.capped("analyze", "a.opt.yaml", *flags, status=2).stderr)
