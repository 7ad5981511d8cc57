"""Raw profiles whose records and names stay in the program: -mllvm -profile-correlate."""
import random
import shutil

from profile_support import PROFILES, ProfileCase, llvm, llvm_text, runs
from support import tool

FRONT_END = ("-fprofile-instr-generate",)
BY_BINARY = ("-mllvm", "-profile-correlate=binary")
BY_DEBUG_INFO = ("-g", "-mllvm", "-profile-correlate=debug-info")
IR = ("-fprofile-generate", "-mllvm", "-disable-vp")


def program_of(raws):
    return raws[0].parent / "program"


class Correlation(ProfileCase):
    def build(self, name, flags, sources):
        """Builds and runs a program of these sources, and returns its profile."""
        for number, source in enumerate(sources):
            self.write(f"{name}{number}.cc", source)
        tool("clang++-22", "-O1", *FRONT_END, *flags, "-o", name,
             *[f"{name}{number}.cc" for number in range(len(sources))], cwd=self.dir)
        tool(self.dir / name, env={"LLVM_PROFILE_FILE": str(self.dir / f"{name}.profraw")})
        return self.dir / f"{name}.profraw"

    def test_both_ways_as_llvm(self):
        for flag, flags in (("--binary-file", (*FRONT_END, *BY_BINARY)),
                            ("--debug-info", (*FRONT_END, *BY_DEBUG_INFO)),
                            ("--binary-file", (*IR, *BY_BINARY, "-mllvm", "-pgo-block-coverage")),
                            ("--debug-info", (*IR, *BY_DEBUG_INFO, "-gdwarf-4", "-no-pie"))):
            with self.subTest(flags):
                raws = runs(*flags)
                arguments = (f"{flag}={program_of(raws)}", *raws)
                self.assert_merges_as_llvm(*arguments)
                self.profdata("merge", *arguments, "-o", "ours")
                llvm("merge", *arguments, "-o", self.dir / "theirs")
                show = ("show", "--binary-ids", "--detailed-summary")
                self.assertEqual(llvm(*show, self.dir / "ours"), llvm(*show, self.dir / "theirs"))

    def test_bitmaps_are_those_of_an_ordinary_build(self):
        flags = (*FRONT_END, "-fcoverage-mapping", "-fcoverage-mcdc")
        raws = runs(*flags, *BY_BINARY)
        self.assertEqual(self.merged("--binary-file", program_of(raws), *raws),
                         llvm_text(*runs(*flags)))

    def test_clang_23(self):
        folder = PROFILES / "llvm23"
        for way in "binary", "debug-info":
            self.assertEqual(
                self.merged("--debug-info", folder / f"{way}.debug", folder / f"{way}.profraw"),
                (folder / "front-end.txt").read_text())

    def test_shared_and_dropped_functions_and_split_dwarf(self):
        shared = "inline int both(int x) { return x > 1 ? x : 7; }\n"
        sources = [shared + "int other(int); int main(int n, char **) "
                            "{ return both(n) + other(n) == 1; }",
                   shared + "int other(int n) { return both(n + 1); } int unused() { return 2; }"]
        flags = ("-ffunction-sections", "-fuse-ld=lld", "-Wl,--gc-sections")
        expected = llvm_text(self.build("plain", flags, sources))
        for way in BY_BINARY, (*BY_DEBUG_INFO, "-gsplit-dwarf"):
            raw = self.build("small", (*flags, *way), sources)
            self.assertEqual(self.merged("--debug-info=small", raw), expected)
        (self.dir / "small-small1.dwo").unlink()
        self.assertIn("small1.dwo, is missing", self.refused("--debug-info=small", raw))

    def test_a_separate_debug_file_and_a_stripped_program(self):
        raws = runs(*FRONT_END, *BY_DEBUG_INFO)
        tool("objcopy", "--only-keep-debug", program_of(raws), self.dir / "debug")
        tool("objcopy", "--strip-all", program_of(raws), self.dir / "stripped")
        self.assertEqual(self.merged("--debug-info=debug", *raws),
                         llvm_text(f"--debug-info={program_of(raws)}", *raws))
        self.assertRegex(self.refused("--debug-info=stripped", *raws), "in stripped: .*stripped")

    def test_mistakes_are_named(self):
        raws, others = runs(*FRONT_END, *BY_BINARY), runs(*FRONT_END, *BY_DEBUG_INFO)
        right = f"--binary-file={program_of(raws)}"
        (self.dir / "empty").mkdir()
        for arguments, message in (
                ((raws[0],), "0.profraw: .* --binary-file or --debug-info"),
                ((right, others[0]), "0.profraw: .*program did not write .* build id"),
                ((right, runs(*IR)[0]), "0.profraw: this profile names its own functions"),
                ((right, "empty"), "no profile can be merged"),
                (("--binary-file=gone", raws[0]), "gone: .*No such file"),
                ((f"--binary-file={raws[1]}", raws[0]), "1.profraw: .*linked ELF file")):
            with self.subTest(message):
                self.assertRegex(self.refused(*arguments), message)

    def test_without_build_ids_the_counters_must_fit_one_program(self):
        flags = (*BY_BINARY, "-Wl,--build-id=none")
        raw = self.build("a", flags, ["int f() { return 0; } int main() { return f(); }"])
        self.build("b", flags, ["int g() { return 0; } int main() { return g(); }"])
        self.build("c", flags, ["int main() { return 0; }"])
        self.assert_merges_as_llvm(f"--binary-file={self.dir / 'a'}", raw)
        self.assertIn("8 bytes of counters, not 16", self.refused("--binary-file=c", raw))
        problems = self.analyze("a", "b", "c", raw, status=3)["problems"]
        self.assertIn("either a or b wrote", problems[0]["message"])

    def test_analyze_finds_each_profiles_program(self):
        ways = [runs(*FRONT_END, *BY_BINARY), runs(*FRONT_END, *BY_DEBUG_INFO)]
        for number, raws in enumerate(ways):
            shutil.copytree(raws[0].parent, self.dir / f"build/{number}")
            llvm("merge", f"--{('binary-file', 'debug-info')[number]}={program_of(raws)}", *raws,
                 "-o", self.dir / f"{number}.profdata")
        expected = self.query("0.profdata", "1.profdata", "--table=hot_functions")
        for _ in "cold", "warm":
            self.assertEqual(self.query("build", "--table=hot_functions", "--cache=cache"),
                             expected)

    def test_a_damaged_program_is_an_error_at_worst(self):
        rng = random.Random(3)
        for way in BY_BINARY, BY_DEBUG_INFO:
            raws = runs(*FRONT_END, *way)
            whole = program_of(raws).read_bytes()
            section = "__llvm_covdata" if way == BY_BINARY else ".debug_info"
            line = next(line for line in tool("readelf", "-SW", program_of(raws)).splitlines()
                        if f" {section} " in line)
            start, size = (int(word, 16) for word in line.split(section)[1].split()[2:4])
            for _ in range(8):
                changed = bytearray(whole)
                for _ in range(6):
                    changed[start + rng.randrange(size)] = rng.choice([0, 127, 255])
                self.write("changed", bytes(changed))
                done = self.profdata("merge", "--text", "-j1", "--binary-file=changed", raws[0],
                                     status=(0, 1))
                self.assertTrue(done.stdout or "changed" in done.stderr, done.stderr)
