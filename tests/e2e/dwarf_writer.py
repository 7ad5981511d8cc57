"""Writes small DWARF 5 objects by hand, for what no compiler at hand emits."""
import struct

from support import tool

UNIT, FUNCTION, INLINED, BLOCK, VARIABLE, PARAMETER, TRY = 0x11, 0x2E, 0x1D, 0x0B, 0x34, 0x05, 0x32
STRUCT, MEMBER = 0x13, 0x0D
END_OF_LIST = b"\0"
IN_REGISTER = b"\x50"
ENTRY_VALUE = b"\xa3\x01\x55\x9f"


def uleb(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + uleb(number >> 7)


# An attribute is (its code, its form, its bytes).
def name(text):
    return 0x03, 0x08, text.encode() + b"\0"


def code(low, size):
    return (0x11, 0x01, struct.pack("<Q", low)), (0x12, 0x0F, uleb(size))


def location(offset):
    return 0x02, 0x17, struct.pack("<I", offset)


def ranges(offset):
    return 0x55, 0x17, struct.pack("<I", offset)


def origin(offset):
    return 0x31, 0x13, struct.pack("<I", offset)


CONSTANT = 0x1C, 0x0B, b"\1"
ALWAYS_IN_REGISTER = 0x02, 0x18, b"\1" + IN_REGISTER


def span(low, size, expression=None):
    """An entry of a range list or, with an expression, of a location list."""
    if expression is None:
        return b"\7" + struct.pack("<Q", low) + uleb(size)
    return b"\x08" + struct.pack("<Q", low) + uleb(size) + uleb(len(expression)) + expression


class Dwarf:
    """One unit. Entries are added in the file's order; `end` closes one that has children."""

    def __init__(self):
        self.codes = {}
        self.entries = bytearray()
        self.lists = {"loclists": bytearray(), "rnglists": bytearray()}
        self.add(UNIT, name("made.c"), *code(0, 1 << 20), children=True)

    def add(self, tag, *attributes, children=False):
        """Returns the entry's offset."""
        offset = 12 + len(self.entries)
        shape = uleb(tag) + bytes([children]) + b"".join(
            uleb(attribute) + uleb(form) for attribute, form, _ in attributes)
        self.entries += uleb(self.codes.setdefault(shape, len(self.codes) + 1))
        self.entries += b"".join(value for _, _, value in attributes)
        return offset

    def end(self, count=1):
        self.entries += b"\0" * count

    def list(self, section, *entries):
        """Returns the list's offset."""
        offset = 12 + len(self.lists[section])
        self.lists[section] += b"".join(entries) + END_OF_LIST
        return offset

    def save(self, path):
        def headed(rest):
            return struct.pack("<IH", len(rest) + 2, 5) + rest

        sections = {
            "info": headed(b"\1\x08\0\0\0\0" + self.entries + b"\0"),
            "abbrev": b"".join(uleb(number) + shape + b"\0\0"
                               for shape, number in self.codes.items()) + b"\0",
            **{key: headed(b"\x08\0\0\0\0\0" + lists) for key, lists in self.lists.items()}}
        source = ""
        for key, content in sections.items():
            path.with_suffix("." + key).write_bytes(content)
            source += f'.section .debug_{key},""\n.incbin "{path.with_suffix("." + key)}"\n'
        tool("llvm-mc-22", "--triple=x86_64-linux", "--filetype=obj", "-o", path, input=source)
        return path
