"""Pseudo probes beside llvm-profgen's, from clang 14, 19 and 22."""
import json
import re
import struct
from collections import Counter

from probe_peer import listed_probes, peer_probes
from support import DATA, Case, tool

SOURCE = DATA / "probes/walk.cpp"


def identity(probe):
    return (probe["guid"], probe["index"], probe["type"], probe["discriminator"],
            tuple((call["guid"], call["index"]) for call in probe["inline_stack"]))


class Probes(Case):
    def compile(self, *flags, output="new.o"):
        tool("clang-22", "-O2", "-g", "-fpseudo-probe-for-profiling", "-DENTRY=enter22", *flags,
             "-c", SOURCE, "-o", output, cwd=self.dir)
        return self.dir / output

    def link(self, *objects, output="program"):
        self.write("main.c", "int main(void) { return 0; }\n")
        tool("clang-22", "-O2", "-fuse-ld=lld", "main.c", *objects, "-o", output, cwd=self.dir)
        return self.dir / output

    def probes(self, *arguments):
        files = json.loads(self.optmill("probes", "--json", *arguments).stdout)["files"]
        return [probe for file in files for probe in file["probes"]]

    def assemble(self, records):
        self.write("records", records)
        tool("llvm-mc-22", "--triple=x86_64-linux", "--filetype=obj", "-o", "made.o", cwd=self.dir,
             input='.section .pseudo_probe,""\n.incbin "records"\n')
        return "made.o"

    def test_programs_are_listed_as_llvm_profgen_lists_them(self):
        kinds = {"14": [DATA / "probes/clang14.o"], "19": [DATA / "probes/clang19.o"],
                 "22": [self.compile()],
                 "sections": [self.compile("-ffunction-sections", output="sections.o")],
                 "no-g": [self.compile("-g0", output="bare.o")],
                 "thin": [self.compile("-flto=thin", output="thin.o"), "-Wl,-u,enter22",
                          "-Wl,--export-dynamic"],
                 "discriminators": [self.compile("-mllvm", "-enable-fs-discriminator",
                                                 output="flow.o")]}
        for kind, objects in kinds.items():
            with self.subTest(kind):
                program = self.link(*objects)
                descriptors, probes = peer_probes(program)
                self.assertGreater(probes.total(), 20)
                self.assertEqual(listed_probes(self.optmill("probes", program).stdout),
                                 (descriptors, probes))
                self.assertEqual(kind == "discriminators", "Discriminator" in str(probes))

    def placed(self, path):
        """Each probe with its function symbol and its offset in that."""
        symbols = [(int(address, 16), int(size, 16), section, name)
                   for address, section, size, name in re.findall(
                       r"(?m)^(\w+) .{6}F (\S+)\s+(\w+) (?:\.hidden )?(\S+)$",
                       tool("llvm-objdump-22", "-t", path))]
        return Counter((identity(probe), *next(
            (name, probe["address"] - start) for start, size, section, name in symbols
            if 0 <= probe["address"] - start < size and probe.get("section", section) == section))
            for probe in self.probes(path))

    def test_objects_give_what_their_programs_do_also_when_versions_mix(self):
        objects = [DATA / "probes/clang14.o", self.compile("-ffunction-sections"),
                   DATA / "probes/clang19.o"]
        each = [self.placed(path) for path in objects]
        for path, probes in zip(objects, each):
            self.assertGreater(tool("llvm-readelf-22", "-SW", path).count(" .pseudo_probe "), 1)
            self.assertEqual(probes, self.placed(self.link(path)))
        self.assertEqual(self.placed(self.link(*objects)), sum(each, Counter()))

    def test_another_processor(self):
        path = self.compile("--target=aarch64-linux-gnu")
        tool("ld.lld-22", "-e", "enter22", path, "-o", self.dir / "program")
        self.assertEqual(listed_probes(self.optmill("probes", "program").stdout),
                         peer_probes(self.dir / "program"))
        self.assertEqual(self.placed(path), self.placed(self.dir / "program"))

    def test_a_stripped_program_has_probes_without_addresses(self):
        program = self.link(self.compile())
        tool("strip", program, "-o", self.dir / "stripped")
        self.assertEqual(Counter(map(identity, self.probes("stripped"))),
                         Counter(map(identity, self.probes(program))))
        self.assertEqual({probe["address"] for probe in self.probes("stripped")}, {None})
        self.assertIn("have no addresses", self.optmill("probes", "stripped").stderr)
        tool("objcopy", "--add-gnu-debuglink=program", "stripped", cwd=self.dir)
        self.assertEqual(self.probes("stripped"), self.probes(program))

    def test_a_probe_without_a_descriptor_is_shown(self):
        tool("clang-22", DATA / "probes/probe-without-desc.s", "-o", self.dir / "program")
        first, second = self.probes("program")
        self.assertEqual((first["function"], second["function"], second["guid"], second["index"]),
                         ("main", None, 12345, 2))
        self.assertEqual(second["address"], first["address"] + 2)
        self.assertIn("FUNC: 12345 Index: 2  Type: Block  Inlined: @ main:3\n",
                      self.optmill("probes", "program").stdout)
        self.assertEqual(self.analyze("program")["probes"], {"descriptors": 1, "probes": 2})

    def test_filters(self):
        program = self.link(self.compile())
        everything = self.probes(program)
        leaf = [probe for probe in everything if "leaf" in probe["function"]]
        for spelling in (leaf[0]["function"], "leaf", "leaf(int)", leaf[0]["guid"],
                         hex(leaf[0]["guid"])):
            self.assertEqual(self.probes(program, "--function", spelling), leaf)
        low, high = leaf[0]["address"], leaf[5]["address"]
        self.assertEqual(self.probes(program, "--address", hex(low)),
                         [probe for probe in everything if probe["address"] == low])
        self.assertEqual(self.probes(program, "--address", f"{low:x}-{high:x}", "--function=leaf"),
                         [probe for probe in leaf if probe["address"] <= high])
        self.assertIn("no probe matches", self.optmill("probes", program, "--function=le").stderr)
        self.assertIn("hexadecimal",
                      self.optmill("probes", program, "--address=z", status=2).stderr)
        self.assertIn("no pseudo probes", self.optmill("probes", self.link()).stderr)

    def test_damage_keeps_the_records_before_it(self):
        record = struct.pack("<Q", 7) + b"\1\0" + b"\1\x80\0"
        done = self.optmill("probes", self.assemble(record + record[:-1]), status=3)
        self.assertEqual(done.stdout.count("FUNC: 7 "), 1)
        self.assertRegex(done.stderr, "made.o: offset 0x1.: in section .pseudo_probe: ")
        nested = (struct.pack("<Q", 7) + b"\0\1\1") * 5000 + record
        self.assertIn("limit of 1000",
                      self.optmill("probes", self.assemble(nested), status=3).stderr)

    def test_the_report(self):
        program = self.link(self.compile())
        probes = self.probes(program)
        report = self.analyze(program, "new.o")
        self.assertEqual(report["probes"],
                         {"descriptors": len(peer_probes(program)[0]), "probes": len(probes)})
        self.assertIn("probe trees are also in other inputs", str(report["skipped"]))

        def rows(name):
            return self.query("out", "--table", name)

        self.assertEqual({row["function"]: row["probes"] for row in rows("probe_functions")},
                         Counter(probe["function"] for probe in probes))
        copies = [count for count in Counter(map(identity, probes)).values() if count > 1]
        self.assertGreater(len(copies), 0)
        self.assertEqual([row["copies"] for row in rows("probe_duplicates")],
                         sorted(copies, reverse=True))
        trees = rows("probe_trees")
        self.assertEqual(max(row["depth"] for row in trees), 2)
        self.assertEqual((trees[0]["function"], trees[0]["probes"]), ("enter22", sum(
            (probe["inline_stack"] or [probe])[0]["function"] == "enter22" for probe in probes)))
