"""`profdata merge` on instrumentation profiles, against llvm-profdata and clang."""
import random
import resource
import struct

from profile_support import (CASES, PROFILES, ProfileCase, guid, llvm, llvm_text, raw_profile, real,
                             runs)
from support import RELEASE, tool

IR = ("-fprofile-generate",)
VTABLES = (*IR, "-mllvm", "-enable-vtable-value-profiling")
FRONT_END = ("-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc")
PLAIN = {"main": (1, [1, 2]), "work": (2, [30, 40, 50])}


def proftext(functions, header=":ir"):
    return header + "\n" + "".join(
        "\n".join(map(str, [name, function_hash, len(counts), *counts])) + "\n\n"
        for name, (function_hash, counts) in functions.items())


def counters(text):
    records = [[line for line in record.splitlines() if line[0] not in "#:"]
               for record in text.split("\n\n")]
    return {lines[0]: (int(lines[1]), list(map(int, lines[3:]))) for lines in records if lines}


class RealRuns(ProfileCase):
    def test_raw_to_text_and_to_indexed_and_back(self):
        for flags in (IR, FRONT_END, (*IR, "-mllvm", "-pgo-block-coverage"),
                      (*IR, "-mllvm", "-pgo-instrument-entry"), ("-O2", "-fcs-profile-generate")):
            with self.subTest(flags):
                raws = runs(*flags)
                self.assert_merges_as_llvm("-j=1", *raws)
                self.profdata("merge", *raws, "-o", "ours")
                llvm("merge", "-j=1", *raws, "-o", self.dir / "theirs")
                show = ("show", "--detailed-summary", "--binary-ids", "--profile-version")
                self.assertEqual(llvm(*show, self.dir / "ours"), llvm(*show, self.dir / "theirs"))
                self.assertEqual(llvm_text(self.dir / "ours"), llvm_text(self.dir / "theirs"))
                self.assert_merges_as_llvm(self.dir / "theirs")

    def test_one_run_keeps_its_order_among_equal_counts(self):
        self.assert_merges_as_llvm(runs(*IR)[0])

    def test_clang_makes_the_same_code_from_ours(self):
        for flags in (IR, FRONT_END):
            self.profdata("merge", *runs(*flags), "-o", "ours")
            llvm("merge", *runs(*flags), "-o", self.dir / "theirs")
            ours, theirs, without = (
                tool("clang++-22", "-O2", "-Werror", "-S", "program.cc", "-o", "-", cwd=PROFILES,
                     *[f"-fprofile-use={self.dir / name}" for name in names])
                for names in (["ours"], ["theirs"], []))
            self.assertEqual(ours, theirs)
            self.assertNotEqual(ours, without)

    def test_the_stored_summary_is_llvms(self):
        raws = [*runs(*IR), *runs("-O2", "-fcs-profile-generate")]
        self.profdata("merge", *raws, "-o", "ours")
        llvm("merge", *raws, "-o", self.dir / "theirs")
        ours, theirs = ((self.dir / name).read_bytes() for name in ("ours", "theirs"))
        self.assertEqual(ours[:72 + 2 * 56 * 8], theirs[:72 + 2 * 56 * 8])

    def test_vtables(self):
        raws = runs(*VTABLES)
        self.assert_merges_as_llvm("-j=1", "--keep-vtable-symbols", *raws)
        self.assertIn("vtables", self.profdata("merge", *raws, "-o", "nameless").stderr)
        self.profdata("merge", "--keep-vtable-symbols", *raws, "-o", "ours")
        self.assertIn("_ZTV6Square", llvm("show", "--show-vtables", "--function=main",
                                          self.dir / "ours"))
        self.assertIn("_ZTV6Square", self.merged("--keep-vtable-symbols", "ours"))

    def test_weights_among_many_files(self):
        first, second, third = runs(*FRONT_END)
        self.assert_merges_as_llvm("-j=1", first, f"--weighted-input=7,{second}",
                                   f"--weighted-input=2,{third}", *[second] * 20)

    def test_sparse_and_filters(self):
        self.assertNotIn("never", self.merged("--sparse", *runs(*IR)))
        self.assert_merges_as_llvm("-j=1", "--sparse", "--no-function=twice", *runs(*FRONT_END))

    def test_the_previous_indexed_version(self):
        self.profdata("merge", "--write-prev-version", *runs(*FRONT_END), "-o", "ours")
        self.assertIn("version: 11", llvm("show", "--profile-version", self.dir / "ours"))
        self.assertEqual(self.merged("ours"), llvm_text(*runs(*FRONT_END)))
        self.assert_merges_as_llvm(self.dir / "ours")

    def test_damaged_files_are_named_and_cost_no_other(self):
        rng = random.Random(2)
        self.profdata("merge", *runs(*IR), "-o", "whole")
        for name, path in (("profraw", runs(*IR)[0]), ("profdata", self.dir / "whole")):
            whole = path.read_bytes()
            for i in range(80):
                changed = bytearray(whole)
                changed[rng.randrange(8, len(whole))] = rng.choice([0, 127, 255])
                self.write(f"changed/{i}.{name}", bytes(changed))
                self.write(f"cut/{i}.{name}", whole[:rng.randrange(8, len(whole))])
        self.assertGreater(len(self.analyze("changed", status=3)["problems"]), 10)
        self.assertEqual(self.merged("--failure-mode=all", "cut", "whole"), self.merged("whole"))


class Layouts(ProfileCase):
    def test_every_version_byte_order_and_width(self):
        paths = [self.write(f"{version}{order}{width}", raw_profile(PLAIN, version, order, width))
                 for version in (8, 9, 10, 11) for order in "<>" for width in "QI"]
        self.assertEqual(counters(llvm_text(*paths[8:12]))["work"], (2, [120, 160, 200]))
        self.assertEqual(counters(self.merged(*paths)),
                         {"main": (1, [16, 32]), "work": (2, [480, 640, 800])})

    def test_cases(self):
        for name in ("plain", "big-endian", "big-endian-32"):
            self.assertEqual(counters(self.merged(CASES / f"{name}.profraw")), PLAIN)

    def test_two_profiles_in_one_file(self):
        self.profdata("merge", CASES / "two-in-one.profraw", "-o", "ours")
        found = counters(llvm_text(self.dir / "ours"))
        self.assertEqual({name: counts for name, (_, counts) in found.items()},
                         {"lib": [7], "main": [1, 2], "work": [31, 41, 51]})
        self.assertRegex(llvm("show", "--binary-ids", self.dir / "ours"), "IDs: \na+\nb+\n")

    def test_indexed_version_7(self):
        entry = struct.pack("<4Q2I", 1, 2, 1, 2, 8, 0)
        bucket = struct.pack("<H3Q", 1, guid("main"), 4, len(entry)) + b"main" + entry
        body = struct.pack("<8Q", 6, 0, 1, 2, 1, 2, 2, 3) + bucket + bytes(-len(bucket) % 8)
        old = self.write("old", struct.pack("<5Q", 0x8169666F72706CFF, 1 << 56 | 7, 0, 0,
                                            40 + len(body)) + body + struct.pack("<3Q", 1, 1, 104))
        self.assertEqual(counters(self.merged(old)), {"main": (1, [1, 2])})
        self.assert_merges_as_llvm(old)

    def test_indexed_versions_before_7(self):
        for version in range(1, 7):
            entry = struct.pack("<4Q", 1, 2, 1, 2) if version > 1 else struct.pack("<3Q", 1, 1, 2)
            entry += struct.pack("<2I", 8, 0) * (version > 2)
            summary = struct.pack("<8Q", 6, 0, 1, 2, 1, 2, 2, 3) * (version > 3)
            bucket = struct.pack("<H3Q", 1, guid("main"), 4, len(entry)) + b"main" + entry
            body = summary + bucket + bytes(-len(bucket) % 8)
            self.assert_merges_as_llvm(self.write("old", (
                struct.pack("<5Q", 0x8169666F72706CFF, version, 0, 0, 40 + len(body)) + body
                + struct.pack("<3Q", 1, 1, 40 + len(summary)))))

    def test_an_empty_file_is_an_empty_profile(self):
        self.assert_merges_as_llvm(self.write("empty.profraw", ""), CASES / "plain.profraw")

    def test_text_as_users_save_it(self):
        clean = llvm_text(*runs(*FRONT_END))
        saved = self.write("saved", "\ufeff" + clean.replace("\n", " \r\n\r\n"))
        self.assertEqual(self.merged(saved), clean)


class Llvm23(ProfileCase):
    """Each .txt is what LLVM 23's own library reads in the files beside it."""
    FOLDER = PROFILES / "llvm23"

    def test_raw_version_11_and_indexed_version_14(self):
        for name in "front-end", "ir", "gpu":
            for suffix in "profraw", "profdata":
                with self.subTest(name=name, suffix=suffix):
                    done = self.profdata("merge", "--text", self.FOLDER / f"{name}.{suffix}")
                    self.assertEqual(done.stdout, (self.FOLDER / f"{name}.txt").read_text())
                    self.assertEqual("uniformity data is left out" in done.stderr, name == "gpu")

    def test_the_counts_are_clang_22s(self):
        self.assertEqual(self.merged(self.FOLDER / "front-end.profraw"),
                         llvm_text(runs(*FRONT_END)[0]))

    def test_what_is_written_is_still_for_llvm_22(self):
        self.profdata("merge", self.FOLDER / "ir.profdata", "-o", "ours")
        self.assertEqual(llvm_text(self.dir / "ours"), (self.FOLDER / "ir.txt").read_text())


class Disagreements(ProfileCase):
    def test_the_first_shape_wins_and_other_hashes_stay(self):
        shapes = [(1, [1, 2]), (1, [5]), (2, [9]), (1, [1, 2]), (1, [2 ** 64 - 1, 0])]
        paths = [self.write(str(i), proftext({"f": shape})) for i, shape in enumerate(shapes)]
        for ordered in (paths, paths[::-1]):
            done = self.profdata("merge", "--text", "-j3", *ordered)
            self.assertEqual(done.stdout, llvm_text("-j=1", *ordered))
            self.assertIn(f"{paths[1]}: f: counter mismatch", done.stderr)

    def test_sums_stop_short_of_the_marks(self):
        big = self.write("big", proftext({"f": (1, [2 ** 63, 1])}))
        done = self.profdata("merge", "--text", big, big)
        self.assertEqual(counters(done.stdout), {"f": (1, [2 ** 64 - 3, 2])})
        self.assertIn("overflow", done.stderr)

    def test_a_site_keeps_its_255_most_frequent_values(self):
        def sizes(first):
            return self.write(str(first), proftext({"f": (1, [1])}) + "1\n1\n1\n200\n" + "".join(
                f"{size}:{size + 1}\n" for size in range(first, first + 200)))

        self.assert_merges_as_llvm("-j=1", sizes(0), sizes(150))

    def test_kinds_are_refused_by_name(self):
        ir = CASES / "ir.proftext"
        self.assertRegex(self.refused(ir, CASES / "frontend.proftext"),
                         "frontend.proftext is of the kind front-end, .*ir.proftext of the kind ir")
        self.assertIn("of the kind ir-coverage", self.refused(ir, CASES / "coverage.proftext"))
        self.assertIn("main", llvm_text(ir, CASES / "coverage.proftext"))
        self.assertIn("two kinds", self.refused(runs(*IR)[0], runs(*FRONT_END)[0]))

    def test_unknown_versions_and_memory_profiles_are_refused_by_name(self):
        memprof = self.write("heap", struct.pack("<2Q", 0xFF6D70726F667281, 4))
        plain = raw_profile(PLAIN)
        future = self.write("future", plain[:8] + b"\x0c" + plain[9:])
        errors = self.refused(future, memprof, real("line")[0])
        self.assertRegex(errors, "future: .*version 12")
        self.assertIn("heap: memory profiles (memprof)", errors)

    def test_declared_sizes_drive_no_allocation(self):
        def cap_memory():
            resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

        huge = self.write("huge.proftext", ":ir\nf\n1\n4000000000\n1\n")
        paths = [CASES / "names-overrun.profraw", CASES / "names-huge.profraw", huge]
        errors = self.profdata("merge", "-j=1", *paths, "-o", "out", status=1, program=RELEASE,
                               preexec_fn=cap_memory).stderr
        for path in paths[:2]:
            self.assertRegex(errors, f"{path}: offset .*chunk of names")
        self.assertIn("huge.proftext:4: expected the number of counters", errors)
