"""Location coverage beside llvm-dwarfdump's, for every kind of object file."""
from dwarf_peer import add_up, numbers, peer_numbers
from dwarf_writer import (ALWAYS_IN_REGISTER, BLOCK, CONSTANT, ENTRY_VALUE, FUNCTION, IN_REGISTER,
                          MEMBER, STRUCT, TRY, VARIABLE, Dwarf, code, location, name, ranges, span)
from object_matrix import MATRIX, MatrixCase, matrix_files
from support import tool

SOURCES = [MATRIX / "src" / name for name in ("main.c", "sum.c", "box.cpp")]


class Compatible(MatrixCase):
    def assert_as_peer(self, *paths, flags=("--llvm-compatible",), cwd=None):
        cwd = cwd or self.dir
        ours = {file["path"]: numbers(file)
                for file in self.locstats(*flags, *paths, cwd=cwd)["files"]}
        peer = peer_numbers(*paths, cwd=cwd)
        self.assertEqual(set(ours), set(peer))
        for path in peer:
            with self.subTest(path):
                self.assertEqual(ours[path], peer[path])
        return ours

    def test_the_matrix(self):
        paths = matrix_files("elf/*.o", "cross/*", "split/*.o", "split/*-program", "linked/*",
                             "dwz/*", "foreign/macho*", "archive/[ptb]*", "none/only-globals.o",
                             "none/line-tables-only.o")
        # llvm-dwarfdump gives zeros for these two kinds.
        paths = [path for path in paths if "zdebug" not in path and "stripped" not in path]
        self.assertGreater(len(paths), 120)
        self.assert_as_peer(*paths, cwd=MATRIX)

    def test_the_default_differs_in_no_object_but_one_with_block_sections(self):
        paths = [path for path in matrix_files("elf/*-c*.o", "cross/*", "split/*.o")
                 if "zdebug" not in path and "block-sections" not in path]
        self.assert_as_peer(*paths, flags=(), cwd=MATRIX)

    def test_more_targets_and_encodings(self):
        kinds = {
            **{target: [f"--target={target}"] for target in (
                "mips-linux-gnu", "mips64el-linux-gnuabi64", "mips64-linux-gnuabi64",
                "sparcv9-linux-gnu", "hexagon-linux-musl", "thumbv7m-none-eabi")},
            "dwarf2": ["-gdwarf-2"],
            "dwarf4-64": ["-gdwarf-4", "-gdwarf64"],
            "zlib-be": ["--target=powerpc-linux-gnu", "-gz=zlib"],
            "split-be": ["--target=s390x-linux-gnu", "-gsplit-dwarf"],
            "split-64": ["-gsplit-dwarf", "-gdwarf64"],
            "split-types": ["-gsplit-dwarf", "-fdebug-types-section"],
        }
        for kind, flags in kinds.items():
            self.compile(*flags, "-c", SOURCES[2], "-o", kind + ".o")
        gcc_kinds = {"gcc-dwarf2": ["-gdwarf-2"],
                     "gcc-split-types": ["-gsplit-dwarf", "-fdebug-types-section"]}
        for kind, flags in gcc_kinds.items():
            self.compile(*flags, "-c", SOURCES[2], "-o", kind + ".o", compiler="gcc")
        found = self.assert_as_peer(*(kind + ".o" for kind in [*kinds, *gcc_kinds]))
        for path, file in found.items():
            self.assertGreater(file["locations"]["variables"]["covered_bytes"], 0, path)

    def test_rules_that_compilers_rarely_need(self):
        dwarf = Dwarf()
        dwarf.add(FUNCTION, name("f"), *code(100, 1000), children=True)
        default = b"\5\1" + IN_REGISTER
        for entries in ([], [span(100, 10, IN_REGISTER), default],
                        [span(100, 700, IN_REGISTER), span(200, 700, ENTRY_VALUE)],
                        [span(0, 150, b"\x08\xa3")], [span(100, 300, b"")]):
            dwarf.add(VARIABLE, name("v"), location(dwarf.list("loclists", *entries)))
        dwarf.add(VARIABLE, name("indirect"), (0x02, 0x16, b"\x18\1" + IN_REGISTER))
        dwarf.add(STRUCT, children=True)
        dwarf.add(MEMBER, name("member"), CONSTANT)
        dwarf.end()
        many = dwarf.list("rnglists", *(span(100 + 7 * (n * 37 % 100), 9) for n in range(100)))
        partly = location(dwarf.list("loclists", span(333, 222, IN_REGISTER)))
        for tag, extent in ((BLOCK, [ranges(many)]), (BLOCK, code(2**64 - 1, 5)), (BLOCK, []),
                            (TRY, code(300, 100))):
            dwarf.add(tag, *extent, children=True)
            dwarf.add(VARIABLE, name("inner"), partly)
            dwarf.end()
        dwarf.end()
        path = dwarf.save(self.dir / "rare.o")
        self.assert_as_peer(path)
        self.assert_as_peer(path, flags=())

    def test_entry_values_behind_other_operators(self):
        operators = """a00000000000 a100 a4000100 a50000 a60100 a70100 a800 a900 e0 e901 f0
            f20000000000 f4000100 f50000 f60100 f700 f900 fa00000000 fb00 fd00000000 9a00000000
            9e01a3 9501 0ea3a3a3a3a3a3a3a3 03a3a3a3a3a3a3a3a3 920000 280000 9d0100""".split()
        dwarf = Dwarf()
        dwarf.add(FUNCTION, name("f"), *code(0, 1 << 30), children=True)
        for bit, operator in enumerate(map(bytes.fromhex, operators)):
            entries = span(0, 1 << bit, operator + ENTRY_VALUE), span(0, 1 << bit, operator)
            dwarf.add(VARIABLE, name("v"), location(dwarf.list("loclists", *entries)))
        dwarf.end()
        path = dwarf.save(self.dir / "operators.o")
        self.assert_as_peer(path)
        self.assertEqual(self.locstats(path)["locations"]["variables"]["entry_value_bytes"],
                         (1 << len(operators)) - 1)

    def test_more_than_256_blocks_side_by_side(self):
        dwarf = Dwarf()
        dwarf.add(FUNCTION, name("f"), *code(0, 1000), children=True)
        for _ in range(300):
            dwarf.add(BLOCK, children=True)
            dwarf.add(VARIABLE, name("i"), ALWAYS_IN_REGISTER)
            dwarf.end()
        dwarf.end()
        path = dwarf.save(self.dir / "blocks.o")
        self.assert_as_peer(path)
        self.assertEqual(self.locstats(path)["availability"]["source_variables"], 300)


class Correct(MatrixCase):
    def alone(self, path, **options):
        return numbers(self.locstats(path, **{"cwd": MATRIX, **options}))

    def test_a_program_is_the_sum_of_its_objects_in_any_order(self):
        for compiler, programs in (
                ("clang", ["linked/clang-program", "linked/clang-reordered-program",
                           "linked/clang-zstd-program", "elf/clang-partial-link.o",
                           "split/clang-dwarf5-program", "split/packed5-program"]),
                ("gcc", ["linked/gcc-program", "split/gcc-dwarf5-program"])):
            objects = [f"elf/{compiler}-{end}.o" for end in ("main", "dwarf5-c", "dwarf5-cpp")]
            expected = add_up(peer_numbers(*objects, cwd=MATRIX).values())["locations"]
            for program in programs:
                with self.subTest(program):
                    self.assertEqual(self.alone(program)["locations"], expected)

    def test_sections_of_an_object_do_not_overlap(self):
        self.compile("-fbasic-block-sections=all", "-shared", "-fPIC", "-c", SOURCES[1])
        self.compile("-shared", "sum.o", "-o", "sum.so")
        linked = peer_numbers("sum.so", "sum.o", cwd=self.dir)
        self.assertNotEqual(linked["sum.so"], linked["sum.o"])
        self.assertEqual(self.alone(self.dir / "sum.o"), linked["sum.so"])

    def test_objects_that_llvm_dwarfdump_reads_only_once_they_are_linked(self):
        for flags in (["--target=loongarch64-linux-gnu", "-Os", "-falign-functions=4"],
                      ["--target=x86_64-linux-gnux32"],
                      ["--target=armv7a-linux-gnueabi", "-Wa,--crel,--allow-experimental-crel"]):
            self.compile(*flags, "-c", SOURCES[2])
            tool("ld.lld-22", "--no-relax", "--unresolved-symbols=ignore-all", "-e", "boxes",
                 "box.o", "-o", "box", cwd=self.dir)
            self.assertEqual(self.alone(self.dir / "box.o"),
                             peer_numbers("box", cwd=self.dir)["box"], flags)

    def test_zdebug_sections(self):
        self.assertEqual(self.alone("elf/gcc-zdebug-c.o"), self.alone("elf/gcc-zlib-c.o"))

    def test_dwz_changes_nothing(self):
        before = self.alone("dwz/before-program")
        for copy in ("first", "second"):
            self.copy("dwz/before-program", copy)
        tool("dwz", "--dwarf-5", "-m", "shared.sup", "first", "second", cwd=self.dir)
        for path in ("dwz/single-program", "dwz/first-program", self.dir / "first"):
            after = self.alone(path)
            self.assertEqual(after["locations"], before["locations"], path)
            self.assertEqual(after["availability"]["source_variables"],
                             before["availability"]["source_variables"])

    def test_link_time_inlining_leaves_a_function_one_identity(self):
        self.write("a.c", "int f(int);\nint g(int x) { return f(x) + 1; }\n")
        self.write("b.c", "int f(int y) { return y * y; }\n")
        self.compile("-flto", "-fuse-ld=lld", "-shared", "-fPIC", "-fno-semantic-interposition",
                     "-Wl,-Bsymbolic", "a.c", "b.c", "-o", "both.so")
        self.assertEqual(self.locstats("both.so")["availability"]["unique_variables"], 2)
        peer = peer_numbers("both.so", cwd=self.dir)["both.so"]
        self.assertEqual(peer["availability"]["unique_variables"], 3)

    def test_workers_share_a_large_program_or_archive(self):
        padding = self.write("padding", bytes(13 << 20))
        for program in ("linked/clang-lto-program", "linked/clang-zstd-program",
                        "dwz/single-program", "linked/gcc-program"):
            tool("llvm-objcopy-22", f"--add-section=.padding={padding}", MATRIX / program,
                 self.dir / "large")
            for flags in ([], ["--llvm-compatible"]):
                self.assertEqual(numbers(self.locstats("large", *flags)),
                                 numbers(self.locstats(MATRIX / program, *flags)), program)
        self.analyze("large")
        self.assertIn('"tasks": 4', (self.dir / "out/run/summary.json").read_text())
        members = [MATRIX / "elf/clang-dwarf5-c.o", padding, MATRIX / "elf/clang-dwarf5-cpp.o"]
        tool("llvm-ar-22", "rc", self.dir / "large.a", *members)
        self.assertEqual(self.alone(self.dir / "large.a"), self.alone("archive/plain.a"))

    def test_mach_o_programs_through_their_dsym_bundles(self):
        for processor in ("arm64", "x86_64"):
            self.compile(f"--target={processor}-apple-macos13", "-c", *SOURCES)
            tool("ld64.lld-22", "-arch", processor, "-platform_version", "macos", "13", "13",
                 "-undefined", "dynamic_lookup", "main.o", "sum.o", "box.o", "-o", processor,
                 cwd=self.dir)
            tool("dsymutil-22", processor, cwd=self.dir)
        inner = "{0}.dSYM/Contents/Resources/DWARF/{0}".format
        peer = peer_numbers(inner("arm64"), cwd=self.dir)[inner("arm64")]
        for path in ("arm64", "arm64.dSYM"):
            self.assertEqual(numbers(self.locstats("--llvm-compatible", path)), peer)
        each = {processor: self.alone(self.dir / processor) for processor in ("arm64", "x86_64")}
        self.assertIn("3 of its 3 compile units",
                      self.locstats("x86_64", "main.o", "sum.o", "box.o")["stderr"])

        (self.dir / inner("both")).parent.mkdir(parents=True)
        for spell in (str, inner):
            tool("llvm-lipo-22", "-create", *map(spell, each), "-output", spell("both"),
                 cwd=self.dir)
        self.assertEqual({file["path"]: numbers(file) for file in self.locstats("both")["files"]},
                         {f"both({processor})": found for processor, found in each.items()})
