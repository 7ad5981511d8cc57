"""The binary encodings of sample profiles, read and written."""
import random
import struct

from profile_support import CASES, KINDS, PROFILES, ProfileCase, llvm, llvm_text, real
from support import SHARED, needs_shared

FLAGS = ([], ["--use-md5"], ["--compress-all-sections"], ["--use-md5", "--compress-all-sections"])
VTABLES = ("f:9:1\n 1: 5 a:1\n 1: vtables _ZTV1A:7 _ZTV1B:9\n 2: g:2\n  1: 2\n"
           "  1: vtables _ZTV1A:1\n 2: h:2\n  1: 2\n 2: vtables _ZTV1B:3\n")
TABLE_AT, ENTRY_SIZE = 18, 32


class Encodings(ProfileCase):
    def both_write(self, *arguments):
        self.profdata("merge", "--sample", *arguments, "-o", "ours")
        llvm("merge", "--sample", *arguments, "-o", self.dir / "theirs")
        return self.dir / "ours", self.dir / "theirs"

    def assert_same_bytes(self, *arguments):
        ours, theirs = self.both_write(*arguments)
        self.assertEqual(ours.read_bytes(), theirs.read_bytes(), arguments)
        self.assert_merges_as_llvm("--sample", theirs)

    def test_line_profiles_are_written_byte_for_byte(self):
        symbols = self.write("symbols", "main\ncold\nluaV_execute\n")
        for flags in (*FLAGS, ["--binary"], ["--gen-partial-profile"],
                      [f"--prof-sym-list={symbols}"]):
            self.assert_same_bytes(*flags, *real("line"))

    def test_other_kinds_differ_only_in_the_order_of_their_metadata(self):
        preinlined = self.write("preinlined", "f:9:1\n 2: g:2\n  1: 2\n  !Attributes: 6\n")
        for inputs in (real("probe"), real("cs"), [preinlined]):
            for flags in FLAGS[::3]:
                ours, theirs = self.both_write(*flags, *inputs)
                self.assertEqual(llvm_text("--sample", ours), llvm_text("--sample", theirs))
                self.assert_merges_as_llvm("--sample", theirs)
            ours, theirs = (path.read_bytes() for path in self.both_write(*inputs))
            metadata_at, = struct.unpack_from("<Q", theirs, TABLE_AT + 6 * ENTRY_SIZE + 16)
            self.assertEqual((len(ours), ours[:metadata_at]), (len(theirs), theirs[:metadata_at]))

    def test_split_layouts(self):
        for kind in ("line", "probe"):  # with contexts, LLVM cannot read what it writes
            llvm("merge", "--sample", "--split-layout", *real(kind), "-o", self.dir / "split")
            self.assertEqual(self.merged("--sample", "split"), llvm_text("--sample", *real(kind)))

    def test_files_from_llvm_14(self):
        old = PROFILES / "encodings"
        self.assertEqual(self.merged("--sample", old / "line-strings.llvm14.bin"),
                         (PROFILES / "line/lua-strings.txt").read_text())
        self.assert_merges_as_llvm("--sample", old / "line-strings.md5.llvm14.ext")
        self.assertIn("compact", self.refused("--sample", old / "line-strings.llvm14.compact"))

    @needs_shared
    def test_every_shared_encoding(self):
        for path in (SHARED / "data/profiles/encodings").glob("*.[eb][xi][tn]"):
            with self.subTest(path.name):
                self.assert_merges_as_llvm("--sample", path)

    def test_symbol_lists_are_united(self):
        for name in "ab":
            llvm("merge", "--sample", CASES / "named.txt", "-o", self.dir / f"{name}.ext",
                 "--prof-sym-list", self.write("list", f"{name}\nboth\n"))
        inputs = [self.dir / "b.ext", self.dir / "a.ext"]
        self.assert_same_bytes(*inputs)
        self.assert_same_bytes("--drop-profile-symbol-list", *inputs)
        self.assertIn("symbol list", self.profdata("merge", "--sample", "--text", *inputs).stderr)

    def test_the_mark_of_flow_sensitive_discriminators(self):
        plain, flow = self.dir / "plain.ext", self.dir / "flow.ext"
        llvm("merge", "--sample", self.write("a", "f:1:1\n 1.268435456: 1\n"), "-o", plain)
        content = bytearray(plain.read_bytes())
        content[TABLE_AT + 8 + 4] |= 1 << 2
        flow.write_bytes(content)
        self.assert_same_bytes(plain, flow)
        self.assert_same_bytes(flow, plain)
        self.assert_same_bytes(flow, self.dir / "a")

    def test_vtable_counts(self):
        text = self.write("vtables", VTABLES)
        self.assert_merges_as_llvm("--sample", text, text)
        self.assert_same_bytes("--extbinary-write-vtable-type-prof", text)
        self.assertIn("vtable", self.profdata("merge", "--sample", text, "-o", "lost").stderr)
        alone = self.write("alone", "f:1:1\n 1: 1\n 3: vtables _ZTV1A:1\n")
        self.assertIn("vtable", self.profdata("merge", "--sample", "--text", alone).stderr)

    def test_hashes_stay_hashes_where_llvm_makes_them_names(self):
        ours, theirs = self.both_write(CASES / "hashed.ext")
        self.assertIn("md5", llvm("show", "--sample", "--show-sec-info-only", ours))
        self.assertNotIn("md5", llvm("show", "--sample", "--show-sec-info-only", theirs))
        self.assertEqual(llvm_text("--sample", ours), llvm_text("--sample", CASES / "hashed.ext"))

    def test_binary_cannot_hold_probes(self):
        self.assertIn("--extbinary", self.refused("--sample", "--binary", *real("probe")))

    def test_an_unknown_section_is_passed_over_with_a_warning(self):
        content = bytearray((CASES / "hashed.ext").read_bytes())
        content[TABLE_AT + 3 * ENTRY_SIZE] = 99
        done = self.profdata("merge", "--sample", "--text", self.write("new.ext", bytes(content)))
        self.assertEqual(done.stdout, llvm_text("--sample", CASES / "hashed.ext"))
        self.assertIn("unknown type 99", done.stderr)

    def test_damaged_files_are_named_and_cost_no_other(self):
        rng, cut = random.Random(1), []
        for kind, flags in zip(KINDS, (["--binary"], [], ["--compress-all-sections"])):
            whole = self.both_write(*flags, real(kind)[0])[1].read_bytes()
            for i in range(40):
                changed = bytearray(whole)
                changed[rng.randrange(10, min(len(whole), 40 * i + 99))] = rng.choice([0, 127, 255])
                self.write(f"changed/{kind}{i}", bytes(changed))
                if flags != ["--binary"]:
                    cut.append(self.write(f"cut/{kind}{i}", whole[:rng.randrange(10, len(whole))]))
        self.assertGreater(len(self.analyze("changed", status=3)["problems"]), 10)
        report = self.analyze("cut", CASES / "named.txt", status=3)
        self.assertEqual(len(report["problems"]), len(cut))
        self.assertEqual([profile["total"] for profile in report["profiles"]], [100])
