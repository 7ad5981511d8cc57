"""Reading YAML remarks: names, layouts, damage, and the reference samples."""
import gzip
import re
import subprocess

from remark_support import counts, real_build, remark
from support import SHARED, Case, needs_shared, tool

THREE = remark(line=1) + remark(line=2, kind="Passed") + remark(line=3, text="it''s <b>")


class Names(Case):
    def test_every_producers_file_name_is_found(self):
        names = ["x.opt.yaml", "x.c.opt.yaml", "x-arm64.opt.yaml", "app.opt.ld.yaml",
                 "app-opt.ld.yaml", "app-opt.ld.yaml.thin.1.yaml", "F.opt.ld.yaml.thin.12.yaml",
                 "F", "F.thin.3.", "unit.codegen.opt.yaml", "diff0.0.opt.yaml", "any name.txt",
                 "deep/er/é \"x\".opt.yaml"]
        for line, name in enumerate(names, 1):
            self.write(f"in/{name}", remark(line=line))
        self.assertEqual(counts(self.analyze("in")), (len(names),) * 3)

    def test_other_files_and_backups_are_passed_over(self):
        self.write("in/a.opt.yaml", THREE)
        self.write("in/a.opt.yaml.bak", THREE)
        self.write("in/.git/b.opt.yaml", THREE)
        self.write("in/ci.yaml", "---\njobs: [a, b]\n")
        self.write("in/noise.bin", bytes(range(256)) * 9)
        report = self.analyze("in")
        self.assertEqual((counts(report), report["problems"]), ((3, 3, 3), []))
        self.assertEqual(counts(self.analyze("in/a.opt.yaml.bak")), (3, 3, 3))

    def test_a_file_reached_twice_counts_once(self):
        self.write("in/a.opt.yaml", THREE)
        (self.dir / "in/link.opt.yaml").symlink_to("a.opt.yaml")
        self.assertEqual(counts(self.analyze("in", "in/a.opt.yaml", "./in")), (3, 3, 3))

    def test_compressed_copies(self):
        self.write("in/a.opt.yaml.gz", gzip.compress(THREE.encode()))
        self.write("b.opt.yaml", remark(line=9))
        tool("zstd", "-q", "b.opt.yaml", "-o", "in/b.opt.yaml.zst", cwd=self.dir)
        self.assertEqual(counts(self.analyze("in")), (4, 4, 4))

    def test_a_cut_compressed_file_keeps_what_it_holds(self):
        packed = gzip.compress("".join(remark(line=n) for n in range(5000)).encode())
        self.write("a.opt.yaml.gz", packed[:len(packed) // 2])
        report = self.analyze("a.opt.yaml.gz", status=3)
        self.assertGreater(report["remarks"]["read"], 2000)
        self.assertEqual({problem["path"] for problem in report["problems"]}, {"a.opt.yaml.gz"})

    def test_files_from(self):
        self.write("a b.opt.yaml", remark(line=1))
        self.write("c.opt.yaml", remark(line=2))
        self.write("list", "\ufeffa b.opt.yaml\r\n\r\nc.opt.yaml")
        self.assertEqual(counts(self.analyze("--files-from", "list")), (2, 2, 2))
        self.assertEqual(counts(self.analyze("--files-from=-", input="a b.opt.yaml\0c.opt.yaml\0")),
                         (2, 2, 2))

    def test_no_input_is_status_2_and_leaves_no_folder(self):
        self.write("in/notes.txt", "hello\n")
        self.assertIn("no input found in in", self.optmill("analyze", "in", status=2).stderr)
        self.assertIn("gone: cannot open", self.optmill("analyze", "gone", status=2).stderr)
        self.assertFalse((self.dir / "optmill-report").exists())

    def test_a_missing_path_beside_a_good_one_is_status_3(self):
        self.write("a.opt.yaml", THREE)
        report = self.analyze("a.opt.yaml", "gone", status=3)
        self.assertEqual((counts(report), report["problems"][0]["path"]), ((3, 3, 3), "gone"))


class Layouts(Case):
    def test_a_file_as_editors_save_it(self):
        text = (real_build() / "cxx/lookup.opt.yaml").read_text()
        expected = self.query(self.write("plain.opt.yaml", text))
        self.assertGreater(len(expected), 100)
        for how, saved in {"crlf": text.replace("\n", "\r\n"), "bom": "\ufeff" + text,
                           "blank lines": "\n" + text.replace("...\n", "...\n\n"),
                           "no final newline": text[:-1], "no ends": text.replace("\n...\n", "\n"),
                           "comments": "# saved\n" + text.replace("\n--- ", "\n# next\n--- "),
                           "no padding": re.sub(r"(?m)^(\w+): +", r"\1: ", text),
                           "indented": text.replace("\n  ", "\n    ")}.items():
            with self.subTest(how):
                self.assertEqual(self.query(self.write("saved.opt.yaml", saved)), expected)

    def test_what_llvm_writes_and_libyaml_refuses(self):
        self.write("a.opt.yaml", b"--- !Missed\nPass:            ''\nName:            N\n"
                   b"DebugLoc:        { File: a,b.c, Line: 5, Column: 1 }\nFunction:        no\n"
                   b"Args:\n  - A:               \"x\x7f\\xF6\"\n  - B:               |\n"
                   b"       one\x01\n      two\n...\n")
        [row] = self.query("a.opt.yaml")
        self.assertEqual([row[key] for key in ("pass", "file", "function", "message")],
                         ["", "a,b.c", "no", "x\x7fö one\x01\ntwo\n"])

    def test_repeats_keep_a_count_and_the_largest_hotness(self):
        self.write("a.opt.yaml", remark(hotness=7) + remark(hotness=900))
        self.write("b.opt.yaml", remark(hotness=30) + remark(file=None))
        self.assertEqual([(row["count"], row["hotness"], row["line"]) for row in self.query(".")],
                         [(3, 900, 1), (1, None, None)])


class Damage(Case):
    def problems(self, content):
        self.write("a.opt.yaml", content)
        report = self.analyze("a.opt.yaml", "--format=json", status=3)
        return report["remarks"]["read"], [(p["line"], p["message"]) for p in report["problems"]]

    def test_reading_resumes_at_the_next_remark(self):
        good = remark()
        for cause, line, bad in [
                ("no kind of remark", 9, good.replace("Missed", "Wrong")),
                ("Function is missing", 9, good.replace("Function:        f\n", "")),
                ("Line must be", 12, good.replace("Line: 1", "Line: 99999999999")),
                ("Name is repeated", 12, good.replace("DebugLoc", "Name: x\nDebugLoc")),
                ("not valid YAML", 15, good.replace("inlined'", "inlined")),
                ("nested deeper", 15, good.replace("'not inlined'", "[" * 100000)),
                ("no part of a remark", 9, "stray text\n")]:
            with self.subTest(cause):
                read, [(at, message)] = self.problems(good + bad + good)
                self.assertEqual((read, at), (2, line))
                self.assertIn(cause, message)

    def test_a_cut_at_any_place_keeps_the_whole_remarks(self):
        last = remark(line=2)
        for size in range(4, len(last) - 2, 7):
            self.write(f"in/{size}.opt.yaml", remark() + last[:size])
        report = self.analyze("in", "--format=json", status=3)
        files = len(list((self.dir / "in").iterdir()))
        self.assertEqual(counts(report), (files, files, 1))
        self.assertEqual([problem["line"] for problem in report["problems"]], [9] * files)

    def test_the_message_names_file_and_line(self):
        self.write("a.opt.yaml", remark() + "junk\n")
        self.assertRegex(self.optmill("analyze", ".", status=3).stderr,
                         r"(?m)^optmill: \./a\.opt\.yaml:9: this text is no part of a remark")

    def test_a_large_file_is_split_and_lines_still_count_from_its_start(self):
        block = "".join(remark(line=n, text="x" * 900) for n in range(1000))
        repeats = 70
        self.write("a.opt.yaml", block * repeats + "junk\n" + block)
        report = self.analyze("a.opt.yaml", "--format=json", status=3)
        self.assertEqual(counts(report), (1000 * (repeats + 1), 1000 * (repeats + 1), 1000))
        self.assertEqual([p["line"] for p in report["problems"]], [8 * 1000 * repeats + 1])
        self.assertRegex((self.dir / "out/run/summary.json").read_text(), r'\n  "tasks": [3-9]')


@needs_shared
class Reference(Case):
    def test_cases(self):
        for case, (read, unique, damaged) in {
                "two-writers": (5, 5, [("all.opt.yaml", 27)]),
                "cut-short": (3, 3, ["cut.opt.yaml"]),
                "empty-file": (0, 0, []), "empty-pass": (11, 11, []), "all-tags": (8, 8, []),
                "thinlto-names": (2, 2, []), "line-zero": (3, 3, []), "header-twice": (4, 3, []),
                "windows-paths": (2, 2, []), "word-names": (3, 3, []), "comma-in-file": (1, 1, []),
                "page-names": (2, 2, []), "markup-in-text": (1, 1, [])}.items():
            with self.subTest(case):
                report = self.analyze(SHARED / "cases/remarks" / case, status=3 if damaged else 0)
                self.assertEqual(counts(report)[::2], (read, unique))
                for problem, wanted in zip(report["problems"], damaged, strict=True):
                    name = problem["path"].rsplit("/", 1)[1]
                    self.assertIn(wanted, [name, (name, problem["line"])])

    def test_what_the_cases_hold(self):
        def column(case, key):
            return sorted(row[key] for row in self.query(SHARED / "cases/remarks" / case))

        self.assertEqual(self.analyze(SHARED / "cases/remarks/all-tags")["remarks"]["by_kind"],
                         {"Passed": 1, "Missed": 2, "Analysis": 2, "AnalysisFPCommute": 1,
                          "AnalysisAliasing": 1, "Failure": 1})
        self.assertEqual(column("empty-pass", "pass").count(""), 1)
        self.assertEqual(column("thinlto-names", "kind"), ["Missed", "Passed"])
        self.assertEqual(column("line-zero", "line"), [0, 4, 99])
        self.assertEqual(column("windows-paths", "file"), ["..\\inc/b.h", "C:\\proj\\new\\a.c"])
        self.assertEqual(column("comma-in-file", "file"), ["a,b.c"])
        self.assertLessEqual(set(column("word-names", "function")), {"no", "on", "off", "yes"})
        rows = self.query(SHARED / "cases/remarks/header-twice")
        self.assertEqual([row["hotness"] for row in rows if row["count"] == 2], [900])

    def test_samples(self):
        for path, wanted in {
                "clang-14": (67, 64, 57), "clang-19": (63, 62, 55), "clang-22": (62, 61, 60),
                "pgo": (48, 46, 41), "lto-full-22": (43, 41, 40), "lto-thin-22": (43, 42, 42),
                "lto-thin-14": (36, 35, 32), "opt": (11, 0, 0), "rustc": (25, 23, 23),
                "odd-strings/names.opt.yaml": (42,) * 3, "odd-strings/paths.opt.yaml": (12,) * 3,
                "opt-diff/diff0.0.opt.yaml": (12,) * 3, "opt-diff/folded0.0.opt.yaml": (48,) * 3,
                "opt-diff/non-ascii0.0.opt.yaml": (30,) * 3,
                "llvm-tests/opt-viewer/basic/or.yaml": (20,) * 3,
                "llvm-tests/opt-viewer/suppress/s.opt.yaml": (11,) * 3,
                "llvm-tests/llvm-opt-report/or.yaml": (19,) * 3,
                "llvm-tests/llvm-opt-report/q.yaml": (9,) * 3,
                "llvm-tests/llvm-opt-report/qx.yaml": (9,) * 3,
                "llvm-tests/llvm-opt-report/unrl.yaml": (4,) * 3,
                "llvm-tests/llvm-remarkutil/annotation-count-with-dbg-loc.yaml": (3,) * 3,
                "llvm-tests/llvm-remarkutil/instruction-count.yaml": (3, 0, 0),
                "llvm-tests/llvm-remarkutil/two-remarks.yaml": (2, 0, 0)}.items():
            with self.subTest(path):
                self.assertEqual(counts(self.analyze(SHARED / "data/remarks" / path)), wanted)

    def test_rust_names_are_demangled(self):
        rows = self.query(SHARED / "data/remarks/rustc")
        mangled = [row for row in rows if row["function"].startswith("_")]
        self.assertTrue(mangled)
        self.assertEqual([row for row in mangled if "::" not in row["demangled"]], [])


class AgainstLlvm(Case):
    def test_read_is_what_llvm_remarkutil_counts(self):
        path = real_build() / "cxx/lookup.opt.yaml"
        total = tool("llvm-remarkutil-22", "count", "--parser=yaml", "--group-by=total", path)
        self.assertEqual(self.analyze(path)["remarks"]["read"], int(total.split(",")[-1]))

    def test_names_are_llvm_cxxfilts(self):
        rows = self.query(real_build() / "cxx")
        names = subprocess.run(["llvm-cxxfilt-22"], text=True, capture_output=True, check=True,
                               input="".join(row["function"] + "\n" for row in rows)).stdout
        self.assertEqual([row["demangled"] for row in rows], names.splitlines())
