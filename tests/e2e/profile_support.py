"""What the tests of profiles share: llvm-profdata as the oracle, and inputs built by code."""
import atexit
import functools
import hashlib
import os
import struct

from support import DATA, Case, scratch_folder, tool

PROFILES = DATA / "profiles"
CASES = PROFILES / "cases"
KINDS = ("line", "probe", "cs")


def llvm(*arguments, **options):
    return tool("llvm-profdata-22", *arguments, **options)


def llvm_text(*arguments):
    return llvm("merge", "--text", "-o", "-", *arguments)


def guid(name):
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")


def real(kind):
    return [PROFILES / kind / "lua-calls.txt", PROFILES / kind / "lua-coroutines.txt"]


@functools.cache
def runs(*flags):
    """The raw profiles of three runs of program.cc, built with these flags."""
    folder = scratch_folder(atexit.register)
    tool("clang++-22", "-O1", *flags, "-Wl,--build-id", "program.cc", "-o", folder / "program",
         cwd=PROFILES)
    for run in range(3):
        tool(folder / "program", *"x" * run,
             env={**os.environ, "LLVM_PROFILE_FILE": str(folder / f"{run}.profraw")})
    return sorted(folder.glob("*.profraw"))


def raw_profile(functions, version=10, order="<", pointer="Q"):
    """A .profraw of {name: (hash, counters)}, laid out as the runtime of that version does."""
    def words(*values):
        return struct.pack(f"{order}{len(values)}Q", *values)

    layout = {8: f"{order}QQ3{pointer}I2H", 9: f"{order}QQ4{pointer}I2HI",
              10: f"{order}QQ4{pointer}I4HI", 11: f"{order}QQ5{pointer}I4HI"}[version]
    size = -struct.calcsize(layout) // 8 * -8
    records = counters = b""
    for name, (function_hash, counts) in functions.items():
        relative = (0x1000 + len(counters) - len(records)) % 256 ** struct.calcsize(pointer)
        pointers = [relative, 0, 0] + [0] * (version > 8) + [0] * (version > 10)
        rest = [0] * {8: 2, 9: 3, 10: 5, 11: 5}[version]
        records += struct.pack(layout, guid(name), function_hash, *pointers, len(counts),
                               *rest).ljust(size, b"\0")
        counters += words(*counts)
    joined = "\1".join(functions).encode()
    names = bytes([len(joined), 0]) + joined
    magic = 0xFF6C70726F667281 if pointer == "Q" else 0xFF6C70726F665281
    header = words(magic, 1 << 56 | version, 0, len(functions), 0, len(counters) // 8, 0,
                   *[0, 0] * (version > 8), *[0, 0, 0] * (version > 10), len(names), 0x1000,
                   *[0] * (version > 8), 0, *[0, 0] * (version > 9), 2 if version > 9 else 1)
    return header + records + counters + names + bytes(-len(names) % 8)


class ProfileCase(Case):
    maxDiff = 2000

    def profdata(self, *arguments, **options):
        return self.optmill("profdata", *arguments, **options)

    def merged(self, *arguments):
        return self.profdata("merge", "--text", *arguments).stdout

    def refused(self, *arguments):
        """The complaint of a merge that must fail, and write nothing."""
        errors = self.profdata("merge", *arguments, "-o", "refused", status=1).stderr
        self.assertEqual(list(self.dir.glob("refused*")), [])
        return errors

    def assert_merges_as_llvm(self, *arguments):
        self.assertEqual(self.merged(*arguments), llvm_text(*arguments))
