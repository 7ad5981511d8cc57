"""Finding debug information in other files, and saying so when there is none or it is damaged."""
import gzip
import random
import re
import resource
import struct

from dwarf_peer import numbers
from dwarf_writer import (BLOCK, FUNCTION, IN_REGISTER, INLINED, VARIABLE, Dwarf, code, location,
                          name, origin, span)
from object_matrix import MATRIX, MatrixCase, matrix_files
from support import DATA, RELEASE, tool


def section_range(path, section):
    """Where a section lies in the file."""
    found = re.search(rf"\] {re.escape(section)} +\S+ +\w+ (\w+) (\w+)",
                      tool("llvm-readelf-22", "-SW", path))
    return range(int(found[1], 16), int(found[1], 16) + int(found[2], 16))


def patch(path, section, offset, content):
    data = bytearray(path.read_bytes())
    start = section_range(path, section).start + offset
    data[start:start + len(content)] = content
    path.write_bytes(data)


class OtherFiles(MatrixCase):
    def expected(self, program="linked/clang-program"):
        return numbers(self.locstats(program, cwd=MATRIX))

    def test_debug_links(self):
        expected = self.expected()
        self.copy("linked/clang-stripped-program", "root/usr/bin/program")
        for folder in ("usr/bin", "usr/bin/.debug", "usr/lib/debug/usr/bin"):
            debug = self.copy("linked/clang-program.debug", f"root/{folder}/clang-program.debug")
            self.assertEqual(numbers(self.locstats("root/usr/bin/program")), expected, folder)
            debug.unlink()
        self.copy("linked/gcc-program", "root/usr/bin/clang-program.debug")
        self.assertIn("clang-program.debug is missing or from another build",
                      self.locstats("root/usr/bin/program")["stderr"])

    def test_a_debug_link_without_a_build_id_is_checked_by_its_checksum(self):
        self.compile("-shared", "-fPIC", "-Wl,--build-id=none", MATRIX / "src/sum.c", "-o", "full")
        tool("llvm-objcopy-22", "--strip-all", "--add-gnu-debuglink=full", "full", "stripped",
             cwd=self.dir)
        self.assertEqual(numbers(self.locstats("stripped")), numbers(self.locstats("full")))
        self.write("full", (self.dir / "full").read_bytes() + b"\0")
        self.assertIn("from another build", self.locstats("stripped")["stderr"])

    def test_build_ids(self):
        program = self.copy("linked/clang-program", "root/usr/bin/program")
        tool("llvm-strip-22", program)
        id = re.search(r"Build ID: (\w+)", tool("llvm-readelf-22", "-n", program))[1]
        self.copy("linked/clang-program.debug",
                  f"root/usr/lib/debug/.build-id/{id[:2]}/{id[2:]}.debug")
        self.assertEqual(numbers(self.locstats(program)), self.expected())
        self.assertEqual(numbers(self.locstats("root")), self.expected())

    def test_a_moved_build_finds_its_split_files(self):
        for path in matrix_files("split/clang-dwarf5-*.dwo", "split/clang-dwarf5-program"):
            self.copy(path, "moved/" + path.split("/")[1])
        found = self.locstats("moved")
        self.assertEqual(numbers(found), self.expected("split/clang-dwarf5-program"))
        self.assertEqual(found["stderr"], "")
        self.copy("split/clang-dwarf5-cpp.dwo", "moved/clang-dwarf5-c.dwo")
        self.assertIn("clang-dwarf5-c.dwo is from another compilation",
                      self.locstats("moved")["stderr"])

    def test_a_file_that_is_compressed_whole(self):
        self.write("a.o.gz", gzip.compress((MATRIX / "elf/gcc-dwarf5-c.o").read_bytes()))
        self.assertEqual(numbers(self.locstats(".")), self.expected("elf/gcc-dwarf5-c.o"))

    def test_objects_with_their_archive_and_program_count_once(self):
        objects = ["elf/clang-main.o", "elf/clang-dwarf5-c.o", "elf/clang-dwarf5-cpp.o"]
        others = ["archive/plain.a", "archive/thin.a", "elf/clang-partial-link.o",
                  "linked/clang-program"]
        report = self.analyze(*objects, *others, cwd=MATRIX)
        self.assertEqual(numbers(report), numbers(self.locstats(*objects, cwd=MATRIX)))
        self.assertEqual({row["path"].split("(")[0] for row in report["skipped"]}, set(others))
        self.assertTrue(all("counted once" in row["reason"] for row in report["skipped"]))
        self.assertIn("counted twice", self.locstats("--llvm-compatible", *objects, others[-1],
                                                     cwd=MATRIX)["stderr"])

    def test_one_source_compiled_in_two_ways_counts_twice(self):
        found = self.locstats("elf/clang-O0-c.o", "linked/clang-program", "linked/gcc-program",
                              cwd=MATRIX)
        self.assertEqual([file["repeated_units"] for file in found["files"]], [0, 0, 0])


class NothingToRead(MatrixCase):
    def test_each_is_listed_with_the_reason(self):
        unknown = self.copy("elf/clang-dwarf5-c.o", "unknown.o")
        patch(unknown, ".rela.debug_addr", 8, struct.pack("<I", 200))
        reasons = {
            "none/no-debug.o": "no debug information", "none/lto-bitcode.o": "bitcode",
            "none/thinlto-bitcode.o": "bitcode", "none/gcc-lto.o": "GCC LTO",
            "none/codeview.o": "COFF", "foreign/coff-c.o": "COFF", "none/empty.o": "empty",
            "foreign/wasm-c.o": "WebAssembly", "split/missing-dwo-program": ".dwo is missing",
            "split/clang-dwarf5-c.dwo": "split debug", "split/packed5-program.dwp": "split debug",
            "dwz/common.debug": "a dwz file",
            str(self.copy("dwz/first-program")): "common.debug is missing",
            str(unknown): ".debug_addr: unknown relocation type 200"}
        report = self.analyze(*reasons, "archive/mixed.a", cwd=MATRIX)
        self.assertEqual(self.locstats(*reasons, "archive/mixed.a", cwd=MATRIX)["skipped"],
                         report["skipped"])
        reasons["archive/mixed.a(no-debug.o)"] = "no debug information"
        reasons["archive/mixed.a(lto-bitcode.o)"] = "bitcode"
        for path, reason in reasons.items():
            self.assertIn(reason, " ".join(row["reason"] for row in report["skipped"]
                                           if row["path"] == path), path)

    def test_members_after_bitcode_still_count(self):
        self.assertEqual(
            numbers(self.locstats("archive/mixed.a", cwd=MATRIX)),
            numbers(self.locstats("elf/gcc-dwarf5-c.o", "elf/clang-dwarf5-c.o", cwd=MATRIX)))

    def test_lookalikes_in_a_folder_are_passed_over(self):
        self.copy("elf/clang-dwarf5-c.o")
        self.write("libc.so", "GROUP ( libc.so.6 )\n")
        self.write("Main.class", b"\xca\xfe\xba\xbe\0\0\0\x3d" + bytes(100))
        self.write("notes", "MZ was here\n")
        report = self.analyze(".")
        self.assertEqual((report["skipped"], report["problems"]), ([], []))


class Damage(MatrixCase):
    def problems(self, *paths):
        return self.analyze(*paths, status=3)["problems"]

    def test_damage_is_named_with_section_and_offset_and_the_rest_counts(self):
        good = self.copy("elf/clang-dwarf5-cpp.o")
        patch(self.copy("elf/clang-dwarf5-c.o", "code.o"), ".debug_info", 12, b"\x7f")
        patch(self.copy("elf/clang-dwarf5-c.o", "version.o"), ".debug_info", 4, b"\6")
        patch(self.copy("elf/clang-zlib-c.o", "packed.o"), ".debug_info", 30, bytes(40))
        self.copy("none/truncated.o")
        self.copy("split/gcc-dwarf5-c.o")
        patch(self.copy("split/gcc-dwarf5-c.dwo"), ".debug_info.dwo", 20, b"\x7f")
        self.write("cut.a", (MATRIX / "archive/plain.a").read_bytes()[:2000])
        self.copy("archive/thin.a")
        report = self.analyze(".", status=3)
        self.assertEqual(numbers(report), numbers(self.locstats(good)))
        found = {row["path"].removeprefix("./"): row for row in report["problems"]}
        for path, message, offset in (
                ("code.o", "section .debug_info: an entry has an unknown abbreviation", 13),
                ("version.o", "section .debug_info: DWARF version 6", 0),
                ("packed.o", "section .debug_info: the compressed data is damaged", None),
                ("truncated.o", "the section table runs past the end", None),
                ("gcc-dwarf5-c.o", "in gcc-dwarf5-c.dwo: in section .debug_info.dwo", 21),
                ("cut.a", "a member runs past the end", None),
                ("thin.a(../elf/clang-dwarf5-c.o)", "No such file", None)):
            self.assertIn(message, found[path]["message"])
            if offset is not None:
                self.assertEqual(found[path]["offset"], offset, path)

    def test_a_damaged_unit_costs_only_itself(self):
        program = self.copy("linked/clang-program")
        patch(program, ".debug_info", 12, b"\x7f")
        others = self.locstats("elf/clang-dwarf5-c.o", "elf/clang-dwarf5-cpp.o", cwd=MATRIX)
        self.assertEqual(self.locstats(program, status=3)["locations"], others["locations"])

    def test_an_unreadable_list_costs_only_its_variable(self):
        dwarf = Dwarf()
        dwarf.add(FUNCTION, name("f"), *code(0, 10), children=True)
        dwarf.add(VARIABLE, name("a"), location(dwarf.list("loclists", b"\x42")))
        dwarf.add(VARIABLE, name("b"), location(dwarf.list("loclists", span(0, 10, IN_REGISTER))))
        dwarf.end()
        found = self.locstats(dwarf.save(self.dir / "list.o"), status=3)
        self.assertRegex(found["stderr"], "0xc: in section .debug_loclists: .*unknown kind")
        self.assertEqual(found["locations"]["locals"]["buckets"], [1, *[0] * 10, 1])

    def test_limits_give_a_quick_refusal(self):
        deep, shared, loop = Dwarf(), Dwarf(), Dwarf()
        for _ in range(20000):
            deep.add(BLOCK, children=True)
        shared.add(FUNCTION, name("f"), *code(0, 10), children=True)
        long_list = location(shared.list("loclists", *[span(0, 1, IN_REGISTER)] * 50000))
        for _ in range(50000):
            shared.add(VARIABLE, long_list)
        loop.add(INLINED, origin(12 + len(loop.entries)), *code(0, 10))
        bomb = self.copy("elf/clang-zlib-c.o")
        patch(bomb, ".debug_info", 8, struct.pack("<Q", 1 << 40))

        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
            resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))

        messages = self.locstats(deep.save(self.dir / "deep.o"), loop.save(self.dir / "loop.o"),
                                 shared.save(self.dir / "shared.o"), bomb, status=3,
                                 program=RELEASE, preexec_fn=cap)["stderr"]
        self.assertRegex(messages, "deep.o.*limit of 10000")
        self.assertRegex(messages, "shared.o.*limit of 256 times")
        self.assertRegex(messages, "zlib-c.o.*limit of 16 GiB")
        self.assertNotIn("loop.o", messages)

    def test_random_damage_never_ends_a_worker(self):
        chance = random.Random(1)
        samples = [MATRIX / path for path in (
            "elf/clang-dwarf5-cpp.o", "elf/gcc-dwarf4-c.o", "elf/clang-crel-c.o",
            "elf/clang-zstd-c.o", "cross/riscv32-c.o", "cross/s390x-c.o", "archive/bsd.a",
            "foreign/macho-arm64-c.o", "dwz/single-program", "linked/clang-lto-program",
            "split/single-c.o", "split/packed4-program.dwp", "split/packed5-program.dwp")]
        for sample in [*samples, *sorted(DATA.glob("probes/*.o"))]:
            for number in range(60):
                data = bytearray(sample.read_bytes())
                for _ in range(chance.choice([1, 3, 20])):
                    data[chance.randrange(8, len(data))] = chance.choice(
                        [0, 0x7F, 0x80, 0xFF, chance.randrange(256)])
                path = self.write(f"in/{number}-{sample.name}", bytes(data))
                if path.suffix == ".dwp":
                    path.with_suffix("").write_bytes(sample.with_suffix("").read_bytes())
        report = self.analyze("in", "--format", "json", status=3)
        self.assertGreater(len(report["problems"]), 100)
        self.assertEqual([row for row in report["problems"] if "worker" in row["message"]], [])
        self.assertGreater(report["locations"]["variables"]["processed"], 5000)
