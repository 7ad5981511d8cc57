"""The profile readers and writers on SPARC, which is big-endian and traps unaligned reads."""
import unittest

from profile_support import CASES, KINDS, ProfileCase, llvm, llvm_text, raw_profile, real, runs
from support import ROOT, scratch_folder, tool

BASE = """arena buffer bytes cursor error file hash hash_avx2 hash_index id_map interner memory
          parallel sort stream"""
SOURCES = [*(f"proto/base/{name}.c" for name in BASE.split()), "proto/model/profile/*.c",
           "proto/model/pile.c", "proto/model/shelf.c",
           "proto/wire/claim_profile.c", "worker/profile/*.c", "coordinator/llvm/sample_*er.c",
           "coordinator/llvm/instr_*_writer.c", "coordinator/console/output_file.c",
           "coordinator/analysis/profile/count_summary.c", "worker/object/counter_map.c",
           "coordinator/merge/reduce.c", "tests/cross/*.c"]


class BigEndian(ProfileCase):
    @classmethod
    def setUpClass(cls):
        cls.program = scratch_folder(unittest.addModuleCleanup) / "profile_merge"
        tool("sparc64-linux-gnu-gcc-12", "-std=c11", "-D_GNU_SOURCE", "-Og", "-I.", "-idirafter",
             "/usr/include", *(path for pattern in SOURCES for path in ROOT.glob(pattern)), "-lm",
             "-static", "-Wl,--unresolved-symbols=ignore-all", "-o", cls.program, cwd=ROOT)

    def on_sparc(self, kind, form, *inputs):
        tool("qemu-sparc64", self.program, kind, form, "out", *inputs, cwd=self.dir)
        return self.dir / "out"

    def assert_reads_and_writes(self, kind, *inputs):
        expected = llvm_text(f"--{kind}", "-j=1", *inputs)
        self.assertEqual(self.on_sparc(kind, "text", *inputs).read_text(), expected)
        self.profdata("merge", f"--{kind}", *inputs, "-o", "native")
        self.assertEqual(self.on_sparc(kind, "binary", *inputs).read_bytes(),
                         (self.dir / "native").read_bytes())

    def test_sample_profiles(self):
        for kind, flags in zip(KINDS, ("--binary", "--compress-all-sections", "--extbinary")):
            llvm("merge", "--sample", flags, real(kind)[0], "-o", self.dir / "named")
            self.assert_reads_and_writes("sample", self.dir / "named", real(kind)[1])
            llvm("merge", "--sample", "--use-md5", *real(kind), "-o", self.dir / "hashed")
            self.assert_reads_and_writes("sample", self.dir / "hashed")

    def test_hashes_meet_their_names(self):
        merged = self.on_sparc("sample", "text", CASES / "hashed.ext", CASES / "named.txt")
        self.assertEqual(merged.read_text(),
                         "foo:200:20\n 1: 20 baz:14 bar:6\n 2: inl:80\n  1: 80\n")

    def test_instrumentation_profiles(self):
        first, second, _ = runs("-fprofile-generate")
        llvm("merge", second, "-o", self.dir / "indexed")
        self.assert_reads_and_writes(
            "instr", first, self.dir / "indexed", CASES / "ir.proftext",
            *(CASES / f"{name}.profraw" for name in ("big-endian", "big-endian-32", "two-in-one")),
            self.write("narrow", raw_profile({"narrow": (3, [2 ** 40])}, pointer="I")))
