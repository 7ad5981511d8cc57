"""`optmill lsp`, message by message, and under Neovim."""
import functools
import json
import os
import random
import re
import shutil
import unittest

from editor_support import CODECS, Editor, about, frame, span, width
from remark_support import remark
from support import BUILD, DATA, OPTMILL, ROOT, Case, scratch_folder, tool

SOURCE = """\
float outside(float);
static float twice(float x) { return x + x; }

void scale(float *restrict to, const float *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        /* é€😀 */ to[i] = twice(from[i]);
}

float sum(const float *values, int count)
{
    float total = 0;
    /* é€😀 */ for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}
"""
LINES = SOURCE.splitlines()
SCALE_LOOP, CALL, SUM_LOOP = 5, 6, 12
PRAGMA = "#pragma clang loop vectorize(enable)"
CLANG = ["clang-22", "-O2", "-g", "-fsave-optimization-record", "-c"]
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
NEOVIM = shutil.which("nvim", path=f"{os.environ['PATH']}:{BUILD}/tools/nvim/bin")


@functools.cache
def compiled():
    """SOURCE's remarks, from a compiler that ran in build/, and what it printed of them."""
    folder = scratch_folder(unittest.addModuleCleanup)
    for name in "src", "build":
        (folder / name).mkdir()
    (folder / "src/a.c").write_text(SOURCE)
    printed = tool("sh", "-c", '"$@" 2>&1', "sh", *CLANG, "-Rpass=inline|loop-vectorize",
                   "../src/a.c", cwd=folder / "build")
    return (folder / "build/a.opt.yaml").read_text(), printed


def lines_of(diagnostics):
    return [one["range"]["start"]["line"] for one in diagnostics]


def edit(line, old, new, file="src/a.c"):
    return {"file": file, "line": line + 1, "old": old, "new": new}


def trial(*edits, **more):
    return {"cause": "loop-float-order", "title": "A title", "function": "sum", "file": "src/a.c",
            "line": SUM_LOOP + 1, "verdict": "faster", "ratio": 0.75, "low": 0.7, "high": 0.8,
            "remedy": "Add a pragma", "caution": "", "flags": [], "edits": list(edits), **more}


ADD_PRAGMA = edit(SUM_LOOP, LINES[SUM_LOOP], f"{PRAGMA}\n{LINES[SUM_LOOP]}")


class Project(Case):
    """A checkout, in a folder whose name must be escaped in a URI."""

    def setUp(self):
        super().setUp()
        self.dir = self.dir.resolve() / "my é%41"
        self.source = self.write("src/a.c", SOURCE)
        self.write("build/a.opt.yaml", compiled()[0])

    def report(self, *flags, **options):
        return self.analyze("build", "--format=json", *flags, out="optmill-report", **options)

    def commit(self):
        for words in ["init", "-q"], ["add", "src"], ["commit", "-qm", "Start"]:
            tool(*GIT, *words, cwd=self.dir)

    def write_trials(self, *trials, to="optmill-try/try.json"):
        self.write("new.json", json.dumps({"schema": 1, "checkout": str(self.dir),
                                           "trials": trials, "best": None}))
        (self.dir / to).parent.mkdir(exist_ok=True)
        (self.dir / "new.json").rename(self.dir / to)

    def start(self, *arguments, cwd=None):
        editor = Editor([OPTMILL, "lsp", *arguments], cwd or self.dir)
        self.addCleanup(editor.quit)
        return editor

    def editor(self, *arguments, root=None, cwd=None, **capabilities):
        editor = self.start(*arguments, cwd=cwd)
        editor.capabilities = editor.initialize(root or self.dir, **capabilities)
        return editor


class Showing(Project):
    def test_findings_are_diagnostics(self):
        (finding,) = [one for one in self.report()["findings"] if one["file"]]
        editor = self.editor()
        (diagnostic,) = editor.open(self.source)
        self.assertEqual((diagnostic["code"], diagnostic["source"], diagnostic["severity"]),
                         ("loop-float-order", "optmill", 2))
        for key in "title", "detail", "advice":
            self.assertIn(finding[key], diagnostic["message"])
        self.assertEqual(editor.close(self.source), [])
        self.assertEqual(editor.open(self.write("src/other.c", SOURCE)), [])

    def test_columns_in_every_encoding(self):
        self.report()
        wanted = re.findall(r"a\.c:(\d+):(\d+): remark: .*(inlined|vectorized) ", compiled()[1])
        self.assertEqual(len(wanted), 2)
        line, column = next((int(line), int(column)) for line, column, what in wanted
                            if what == "inlined")
        before_call = LINES[line - 1].encode()[:column - 1].decode()
        before_loop = LINES[SUM_LOOP].partition("for")[0]
        for encoding in CODECS:
            with self.subTest(encoding):
                offer = {} if encoding == "utf-16" else {"positionEncodings": ["x", encoding]}
                editor = self.editor(general=offer)
                self.assertEqual(editor.capabilities["positionEncoding"], encoding)
                start = width(before_loop, encoding)
                self.assertEqual(editor.open(self.source)[0]["range"],
                                 span(SUM_LOOP, start, SUM_LOOP, start + len("for")))
                self.assertEqual(editor.hints(self.source), [
                    (SCALE_LOOP, len(LINES[SCALE_LOOP]), "vectorized ×4"),
                    (CALL, width(before_call, encoding), "inlined")])
                # Only an edit of just these characters is undone by the next.
                face = width(before_loop.partition("😀")[0], encoding)
                self.assertEqual(editor.change(self.source, (
                    span(SUM_LOOP, face, SUM_LOOP, face + width("😀 ", encoding)), "")), [])
                self.assertEqual(
                    lines_of(editor.change(self.source, (span(SUM_LOOP, face), "😀 "))), [SUM_LOOP])

    def test_a_byte_order_mark_and_crlf(self):
        first = "static int one(void) { return 1; } int f(void) { return one(); }"
        self.write("src/a.c", "\ufeff" + f"{first}\n{SOURCE}".replace("\n", "\r\n"))
        tool(*CLANG, "../src/a.c", cwd=self.dir / "build")
        self.report()
        editor = self.editor()
        self.assertEqual(lines_of(editor.open(self.source)), [SUM_LOOP + 1])
        self.assertEqual(editor.hints(self.source, end=CALL + 1), [
            (0, first.index("one()"), "inlined"),
            (SCALE_LOOP + 1, len(LINES[SCALE_LOOP]), "vectorized ×4")])

    def test_gcc(self):
        (self.dir / "build/a.opt.yaml").unlink()
        tool("gcc", "-O3", "-g", "-fsave-optimization-record", "-c", "../src/a.c",
             cwd=self.dir / "build")
        self.report()
        editor = self.editor()
        editor.open(self.source)
        self.assertEqual(editor.hints(self.source, end=CALL + 1), [
            (SCALE_LOOP, len(LINES[SCALE_LOOP]), "vectorized"),
            (CALL, width(LINES[CALL].partition("twice")[0]), "inlined")])

    def test_hover_has_every_remark_of_its_line(self):
        self.report()
        editor = self.editor()
        editor.open(self.source)
        wanted = set(re.findall(r"--- !(\w+)\nPass: +(\S+)\nName: +(\S+)\nDebugLoc: .* Line: (\d+)",
                                compiled()[0]))
        shown = {(*found, str(line + 1)) for line in range(len(LINES) + 2) for found in re.findall(
            r"(?m)^(\w+): .*\n  \[(\S+)/(\S+)\]", editor.hover(self.source, line) or "")}
        self.assertGreater(len(wanted), 8)
        self.assertEqual(shown, {one for one in wanted if one[3] != "0"})

    def test_hover_puts_hot_misses_first_and_keeps_text_as_text(self):
        place = {"file": "src/a.c", "line": 2}
        self.write("build/a.opt.yaml", "".join([
            remark("Passed", name="Inlined", text="done", hotness=9000, **place),
            remark(text="cold", hotness=1, **place).replace(
                "...", "    DebugLoc:        { File: lib/b.h, Line: 7, Column: 1 }\n..."),
            remark(text="\n\n      ```\n\n      <b>hot", hotness=1234, function="_Z1gi", **place)]))
        self.report()
        editor = self.editor(textDocument={"hover": {"contentFormat": ["markdown"]}})
        editor.open(self.source)
        self.assertEqual(editor.hover(self.source, 1).splitlines(), [
            "```text",
            "Missed: ``` <b>hot", "  [inline/TooCostly] in g(int), column 3, hotness 1,234",
            "Missed: cold (b.h:7)", "  [inline/TooCostly] in f, column 3, hotness 1",
            "Passed: done", "  [inline/Inlined] in f, column 3, hotness 9,000",
            "```"])

    def test_hints_say_what_is_hot_and_what_was_done_only_in_part(self):
        def call(line, name, function="f", hotness=0):
            return remark("Passed" if name == "Inlined" else "Missed", name=name, file="src/a.c",
                          line=line, function=function, callee="callee", hotness=hotness)

        def loop(kind, name, function):
            return remark(kind, "loop-vectorize", name, "src/a.c", 6, function, hotness=300)

        self.write("build/a.opt.yaml", "".join([
            call(1, "Inlined"), call(1, "TooCostly", "g"),
            call(2, "TooCostly"), call(2, "Inlined"), call(2, "NoDefinition", "g"),
            call(4, "TooCostly", hotness=50), call(10, "TooCostly", hotness=49),
            loop("Passed", "Vectorized", "f"), loop("Missed", "MissedDetails", "g"),
            remark("Passed", "loop-vectorize", "Interleaved", "src/a.c", 13, hotness=0),
            remark(file="elsewhere.c", hotness=1000)]))
        self.report()
        hot = (3, len(LINES[3]), "hot 5%")
        editor = self.editor()
        editor.open(self.source)
        self.assertEqual(editor.hints(self.source), [
            (0, 2, "partly inlined"), (1, 2, "inlined"), hot,
            (5, len(LINES[5]), "partly vectorized, hot 30%")])
        self.assertEqual(editor.hints(self.source, 2, 5), [hot])
        editor = self.editor("--hints=hot")
        editor.open(self.source)
        self.assertEqual(editor.hints(self.source), [hot, (5, len(LINES[5]), "hot 30%")])


class Editing(Project):
    def test_marks_follow_edits_and_leave_changed_lines(self):
        self.report()
        editor = self.editor()
        editor.open(self.source)
        hover = editor.hover(self.source, SUM_LOOP)
        self.assertEqual(lines_of(editor.change(self.source, (span(0, 0), "// a\n// b\n"))),
                         [SUM_LOOP + 2])
        self.assertEqual(editor.hover(self.source, SUM_LOOP + 2), hover)
        self.assertIsNone(editor.hover(self.source, 0))
        self.assertEqual(editor.change(self.source, (span(SUM_LOOP + 2, 0), " "),
                                       (span(CALL + 2, 999), " // c")), [])
        self.assertIsNone(editor.hover(self.source, SUM_LOOP + 2))
        self.assertEqual([hint[0] for hint in editor.hints(self.source)], [SCALE_LOOP + 2])
        self.assertEqual(lines_of(editor.change(self.source, "\n" + SOURCE + "int x;")),
                         [SUM_LOOP + 1])

    def numbered(self, lines):
        """Opens a file with a remark on each line, that says which. Returns a way to ask."""
        self.write("src/a.c", "".join(f"{line}\n" for line in lines))
        self.write("build/a.opt.yaml", "".join(remark(file="src/a.c", line=line + 1, text=line)
                                               for line in range(len(lines))))
        self.report()
        editor = self.editor()
        editor.open(self.source)
        return editor, lambda count: [(text := editor.hover(self.source, line))
                                      and int(text.split()[1]) for line in range(count)]

    def test_equal_lines_are_told_apart(self):
        editor, origins = self.numbered(["a", "same", "same", "b"])
        editor.change(self.source, (span(1, 0, 2, 0), ""))
        self.assertEqual(origins(3), [0, 2, 3])
        editor.change(self.source, (span(1, 0), "same\n"))
        self.assertEqual(origins(4), [0, 1, 2, 3])
        editor.change(self.source, (span(0, 1), "\nsame"))
        self.assertEqual(origins(5), [0, None, 1, 2, 3])
        editor.change(self.source, "new\nA\nsame\nsame\nB\n")
        self.assertEqual(origins(5), [None, None, 1, 2, None])

    def test_random_edits(self):
        chance = random.Random(1)
        original = [f"é{line}:{line};" for line in range(40)]
        editor, origins = self.numbered(original)
        text = "\n".join(original) + "\n"
        for step in range(40):
            start = chance.randrange(len(text))
            end = min(start + chance.choice([0, 0, 1, 2, 9]), len(text))
            added = chance.choice(["", "\n", "😀", "x\ny\n"])
            places = [(text[:at].count("\n"), width(text[:at].rpartition("\n")[2]))
                      for at in (start, end)]
            text = text[:start] + added + text[end:]
            editor.change(self.source, (span(*places[0], *places[1]), added) if step % 5 else text)
            lines = text.split("\n")
            self.assertEqual(origins(len(lines)),
                             [original.index(line) if line in original else None for line in lines])

    def save_with_a_line_more(self):
        self.write("src/a.c", "// more\n" + SOURCE)
        later = (self.dir / "optmill-report/results.optmill").stat().st_mtime + 1
        os.utime(self.source, (later, later))

    def test_a_file_that_was_saved_since(self):
        self.report()
        editor = self.editor()
        editor.open(self.source)
        self.save_with_a_line_more()
        editor.close(self.source)
        self.assertEqual(lines_of(editor.open(self.source)), [SUM_LOOP + 1])
        # The next session cannot know what it was.
        editor = self.editor()
        self.assertEqual([one["code"] for one in editor.open(self.source)], ["outdated"])
        self.assertEqual((editor.hints(self.source), editor.hover(self.source, CALL)), ([], None))

    def test_git_has_the_text_that_was_analysed(self):
        self.commit()
        self.report()
        self.save_with_a_line_more()
        self.assertEqual(lines_of(self.editor().open(self.source)), [SUM_LOOP + 1])
        # Now git does not have it either.
        self.report()
        self.write("src/a.c", "// other\n// lines\n" + SOURCE)
        self.assertEqual([one["code"] for one in self.editor().open(self.source)], ["outdated"])


class Paths(Project):
    def shown(self, editor, path):
        editor.open(path)
        return sorted(re.findall(r"Missed: (\S+)", editor.hover(path, 0) or ""))

    def test_every_spelling_of_a_file_and_no_namesake(self):
        spellings = [str(self.source), "../src/a.c", "src/a.c", "./src/../src/a.c", "link/a.c"]
        others = [self.write("a.c", "int a;\n"), self.write("lib/src/a.c", SOURCE)]
        (self.dir / "link").symlink_to("src")
        self.write("build/a.opt.yaml", "".join(
            remark(file=name, text=f"n{number}")
            for number, name in enumerate([*spellings, "a.c", "lib/src/a.c"])))
        self.report()
        editor = self.editor(cwd="/")
        self.assertEqual(
            [self.shown(editor, path) for path in [self.source, self.dir / "link/a.c", *others]],
            [["n0", "n1", "n2", "n3", "n4"]] * 2 + [["n5"], ["n6"]])
        self.assertEqual(self.shown(editor, self.write("more/a.c", SOURCE)), [])

    def test_a_report_from_another_machine(self):
        files = [self.write(name, SOURCE) for name in ("a.c", "src/b.c", "c.c", "src/d.c")]
        self.write("build/a.opt.yaml", "".join(
            remark(file=name, text=name)
            for name in ("/ci/x/src/a.c", "/ci/x/a.c", "../../src/b.c", "/ci/y/d.c")))
        self.report()
        editor = self.editor()
        self.assertEqual([self.shown(editor, path) for path in [self.source, *files]],
                         [["/ci/x/src/a.c"], ["/ci/x/a.c"], ["../../src/b.c"], [], []])
        self.assertEqual(self.shown(self.editor(f"--path-map=/ci/y={self.dir}/src"), files[-1]),
                         ["/ci/y/d.c"])

    def test_a_second_checkout(self):
        self.commit()
        self.report()
        clone = self.dir.parent / "clone"
        tool("git", "clone", "-q", self.dir, clone)
        (clone / "src/a.c").write_text("\n" + SOURCE)
        editor = self.editor(self.dir / "optmill-report", root=clone)
        self.assertEqual(lines_of(editor.open(clone / "src/a.c")), [SUM_LOOP + 1])

    def test_a_build_of_a_copy_inside_the_checkout(self):
        self.commit()
        self.write("build/a.opt.yaml", remark(file=self.write("build/tree/src/a.c", SOURCE)))
        self.report()
        self.assertEqual(self.shown(self.editor(), self.source), ["not"])

    def test_crates_whose_files_have_one_name(self):
        shutil.copytree(DATA / "crates", self.dir / "crates")
        self.analyze("crates/built", "--format=json")
        editor = self.editor(self.dir / "out", root=self.dir / "crates/app")
        path = self.dir / "crates/app/src/lib.rs"
        editor.open(path)
        self.assertEqual(
            [line + 1 for line in range(len(path.read_text().splitlines()))
             for _ in range((editor.hover(path, line) or "").count("\n  ["))],
            [row["line"] for row in self.query("out") if row["file"] == "src/lib.rs"])

    def test_a_document_that_is_no_file(self):
        self.report()
        editor = self.editor()
        document = {"textDocument": {"uri": "untitled:a.c", "version": 1, "text": SOURCE}}
        editor.notify("textDocument/didOpen", document)
        self.assertEqual(editor.request("textDocument/inlayHint",
                                        {**document, "range": span(0, 0, 99, 0)}), [])


class Reports(Project):
    def test_a_new_report_is_shown_unasked(self):
        editor = self.editor(workspace={"inlayHint": {"refreshSupport": True}})
        self.assertEqual(editor.open(self.source), [])
        self.report()
        while not (diagnostics := editor.diagnostics(self.source)):
            pass  # its files arrive one by one
        self.assertEqual(lines_of(diagnostics), [SUM_LOOP])
        ask = editor.wait_for(lambda got: got.get("method") == "workspace/inlayHint/refresh")
        editor.send_bytes(frame({"id": ask["id"], "result": None}))
        self.assertIn("Missed", editor.hover(self.source, SUM_LOOP))

        self.write("src/a.c", SOURCE.replace(ADD_PRAGMA["old"], ADD_PRAGMA["new"]))
        editor.change(self.source, self.source.read_text())
        tool(*CLANG, "../src/a.c", cwd=self.dir / "build")
        self.report()
        while editor.diagnostics(self.source):
            pass
        self.assertIn("Passed: vectorized", editor.hover(self.source, SUM_LOOP + 1))
        shutil.rmtree(self.dir / "optmill-report")
        self.assertIsNone(editor.hover(self.source, SUM_LOOP + 1))
        self.assertEqual([got for got in editor.others if "error" in got] + editor.notices(), [])

    def test_only_the_partitions_of_the_file_are_read(self):
        self.write("build/more.opt.yaml", "".join(
            remark(file="src/b.c", function=f"zz{number // 10}", line=number % 10 + 1)
            for number in range(1000)))
        self.report(env={**os.environ, "OPTMILL_GRAIN": "2048"})
        snapshot = self.dir / "optmill-report/results.optmill"
        content = bytearray(snapshot.read_bytes())
        partitions = [found.end() for found in re.finditer(b"\x94\xa7remarks", content)]
        self.assertGreater(len(partitions), 3)
        content[partitions[-2] + 20] ^= 1
        other = self.write("src/b.c", SOURCE)
        snapshot.write_bytes(content)
        editor = self.editor()
        editor.open(self.source)
        self.assertIn("Passed", editor.hover(self.source, CALL))
        editor.open(other)
        self.assertEqual(editor.notices(), [])
        self.assertIn("Missed", editor.hover(other, 0))
        (notice,) = editor.notices()
        self.assertRegex(notice, r"results\.optmill: offset 0x\w+: part .* the checksum is wrong")

    def test_damaged_files_are_named_and_the_rest_is_served(self):
        self.report()
        self.write("optmill-report/report.json", '{"schema": 1, "findings": [')
        self.write("optmill-try/try.json", '{"schema": 2}')
        editor = self.editor()
        self.assertEqual(editor.open(self.source), [])
        self.assertIn("Passed", editor.hover(self.source, CALL))
        self.write("junk", "junk")
        (self.dir / "junk").rename(self.dir / "optmill-report/results.optmill")
        self.assertIsNone(editor.hover(self.source, CALL))
        self.assertEqual([notice.rpartition("/")[2] for notice in editor.notices()], [
            "report.json: offset 0x1b: the JSON is cut short",
            'try.json: expected trials with "schema": 1',
            "results.optmill: offset 0x0: not an optmill snapshot"])

    def test_released_snapshots(self):
        path = self.dir / "absent/src/image.c"
        first, second = (DATA / f"snapshots/version-{number}.optmill" for number in (1, 2))
        editor = self.editor(first)
        editor.open(path, "\n" * 20)
        self.assertEqual(editor.hover(path, 15).count("\n  ["),
                         sum((row["file"], row["line"]) == ("src/image.c", 16)
                             for row in self.query(first, status=None)))
        # This one has the file's hash.
        self.assertEqual(self.editor(second).open(path, "\n" * 20)[0]["code"], "outdated")


class Actions(Project):
    def setUp(self):
        super().setUp()
        self.report()

    def titles(self, editor, line=SUM_LOOP, **context):
        return [action["title"] for action in editor.actions(self.source, line, **context)]

    def test_faster_trials_are_offered_with_their_gain(self):
        editor = self.editor()
        editor.open(self.source)
        self.assertEqual(self.titles(editor), [])
        self.write_trials(
            trial(ADD_PRAGMA), trial(ADD_PRAGMA, verdict="slower"), trial(flags=["-flto"]),
            trial(ADD_PRAGMA, verdict="not-automatic", ratio=None, low=None, high=None),
            trial(ADD_PRAGMA, ratio=0.5, low=None, flags=["-a", "-b"], caution="sums may differ"))
        self.assertEqual(self.titles(editor), [
            "Add a pragma: 25.0% less time (20.0% to 30.0%)",
            "Add a pragma, and build with -a -b: 50.0% less time. Caution: sums may differ"])
        self.assertEqual(self.titles(editor, CALL) + self.titles(editor, only=["source"]), [])

    def test_an_edit_follows_its_line_while_that_reads_as_it_did(self):
        self.write_trials(trial(ADD_PRAGMA))
        editor = self.editor()
        editor.open(self.source, SOURCE.replace("\n", "\r\n"))
        editor.change(self.source, (span(0, 0), "\r\n"))
        line = SUM_LOOP + 1
        (action,) = editor.actions(self.source, line)
        (change,) = action["edit"]["changes"][self.source.as_uri()]
        self.assertEqual(change, {"range": span(line, 0, line, width(LINES[SUM_LOOP])),
                                  "newText": f"{PRAGMA}\r\n{LINES[SUM_LOOP]}"})
        editor.change(self.source, (span(line, 0), " "))
        self.assertEqual(self.titles(editor, line), [])
        editor.change(self.source, (span(line, 0, line, 1), ""))
        self.assertEqual(len(self.titles(editor, line)), 1)
        # The old line is still there after this, below the pragma.
        editor.change(self.source, (change["range"], change["newText"]))
        self.assertEqual(self.titles(editor, line) + self.titles(editor, line + 1), [])

    def test_a_trial_of_several_files_is_offered_whole_or_not_at_all(self):
        header = self.write("src/a.h", "// a\nint f(int *p);\n")
        self.write_trials(trial(edit(0, LINES[0], "first"),
                                edit(1, "int f(int *p);", "second", "src/a.h"),
                                edit(1, LINES[1], "third")))
        editor = self.editor(workspace={"workspaceEdit": {"documentChanges": True}})
        editor.open(self.source)

        def changes():
            return [(file["textDocument"], [(lines_of([one])[0], one["newText"])
                                            for one in file["edits"]])
                    for action in editor.actions(self.source, SUM_LOOP)
                    for file in action["edit"]["documentChanges"]]

        own = ({"uri": self.source.as_uri(), "version": 0}, [(0, "first"), (1, "third")])
        self.assertEqual(changes(),
                         [own, ({"uri": header.as_uri(), "version": None}, [(1, "second")])])
        editor.open(header)
        editor.change(header, (span(0, 0, 1, 0), ""))
        self.assertEqual(changes(),
                         [own, ({"uri": header.as_uri(), "version": 1}, [(0, "second")])])
        editor.close(header)
        header.write_text("// a\nint f(long *p);\n")
        self.assertEqual(changes(), [])

    def test_where_trials_are_sought(self):
        for place, flags in [("optmill-report/try.json", []), ("a/try.json", ["--trials=a"]),
                             ("b.json", ["--trials=b.json"])]:
            self.write_trials(trial(ADD_PRAGMA, remedy=place), to=place)
            editor = self.editor(*flags, cwd="/")
            editor.open(self.source)
            self.assertEqual([title.split(":")[0] for title in self.titles(editor)], [place])

    def test_a_faulty_trial_is_named_and_left_out(self):
        self.write("../outside.c", "old\n")
        self.write_trials(trial(edit(0, "old", "new", "../outside.c")),
                          trial(ADD_PRAGMA, ADD_PRAGMA), trial({**ADD_PRAGMA, "new": None}),
                          trial(ADD_PRAGMA))
        editor = self.editor()
        editor.open(self.source)
        self.assertEqual(len(self.titles(editor)), 1)
        self.assertIn("try.json: trial 1 is left out", editor.notices()[0])


class Protocol(Project):
    def test_a_malformed_message_gets_an_error(self):
        self.report()
        editor = self.editor()
        editor.open(self.source)

        def hover(**params):
            return frame({"id": "x", "method": "textDocument/hover", "params": params})

        for message, wanted in [
                (frame(b'{"id": 1, "method": '), (None, -32700)),
                (frame(b""), (None, -32700)),
                (frame(b"{} {}"), (None, -32700)),
                (frame(b"[" * 10000), (None, -32700)),
                (frame(b"[]"), (None, -32600)),
                (frame({"id": -7, "method": 3}), (-7, -32600)),
                (frame({"id": [], "method": "shutdown"}), (None, -32600)),
                (frame({"id": "é", "method": "initialize", "params": {}}), ("é", -32600)),
                (frame(b'{"id": 8, "method": "\xff"}'), (8, -32601)),
                (hover(), ("x", -32602)),
                (hover(**about(self.source), position={"line": -1, "character": 0}), ("x", -32602)),
                (hover(**about("/closed.c"), position=span(0, 0)["start"]), ("x", -32602)),
                (b"Content-Length: many\r\n\r\n{}", (None, -32700)),
                (b"Content-Type: text\r\n\r\n{}", (None, -32700)),
                (b"Content-Length: 999999999999\r\n\r\n{}", (None, -32700)),
                (b'{"id": 1, "method": "shutdown"}\n', (None, -32700)),
                (b"x" * 5000, (None, -32700)),
                (frame(frame({"method": "exit"}).ljust(17 << 20)), (None, -32700))]:
            with self.subTest(message[:70]):
                editor.others.clear()
                editor.send_bytes(message)
                self.assertIn("Passed", editor.hover(self.source, CALL))
                self.assertEqual([(got["id"], got["error"]["code"]) for got in editor.others],
                                 [wanted])

    def test_a_malformed_notification_is_logged_and_changes_nothing(self):
        self.report()
        editor = self.editor()
        editor.open(self.source)
        editor.notify("$/unknown", 3)
        editor.notify("textDocument/didOpen", about(self.source))
        editor.notify("textDocument/didChange", {**about(self.source), "contentChanges": [
            {"text": ""}, {"text": "", "range": span(2, 0, 1, 0)}]})
        self.assertEqual(editor.notices("window/logMessage"), [
            'textDocument/didOpen: expected the document\'s "text"',
            "textDocument/didChange: a range ends before it starts"])
        self.assertIn("Passed", editor.hover(self.source, CALL))

    def test_a_message_in_pieces_and_with_other_headers(self):
        editor = self.editor()
        message = b"Content-Type: a/b\r\n" + frame({"id": 0, "method": "none"}).lower() + b"\r\n"
        for byte in message:
            editor.send_bytes(bytes([byte]))
        self.assertEqual(editor.wait_for(lambda got: "id" in got)["error"]["code"], -32601)

    def test_the_order_of_a_session(self):
        editor = self.start("--stdio")
        self.assertEqual(editor.respond_to("shutdown")["error"]["code"], -32002)
        editor.initialize(None)
        editor.quit(status=1)
        session = [frame({"id": number, "method": method, "params": {}})
                   for number, method in enumerate(["initialize", "shutdown", "shutdown"])]
        self.assertIn('"id":2,"error":{"code":-32600',
                      self.optmill("lsp", input=b"".join(session).decode()).stdout)
        self.optmill("lsp", input="Content-Length: 9\r\n\r\n{", status=1)
        self.assertIn("inlined", self.optmill("lsp", "--hints=all", status=2).stderr)
        self.optmill("lsp", "one", "two", status=2)


@unittest.skipUnless(NEOVIM, "Neovim is not installed")
class Neovim(Project):
    def test_with_the_set_up_of_the_manual(self):
        self.commit()
        self.report()
        self.write_trials(trial(ADD_PRAGMA))
        manual = (ROOT / "docs/editor.md").read_text()
        self.write("init.lua", re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
        (self.dir / "bin").mkdir()
        (self.dir / "bin/optmill").symlink_to(OPTMILL)
        homes = {f"XDG_{kind}_HOME": str(self.dir / "home")
                 for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        seen = json.loads(tool(
            NEOVIM, "--headless", "-u", "../init.lua", "-l", ROOT / "tests/e2e/editor_session.lua",
            cwd=self.dir / "src",
            env={**os.environ, **homes, "PATH": f"{self.dir}/bin:{os.environ['PATH']}"}))
        self.assertEqual(seen.pop("under_diagnostic"), "for")
        self.assertIn("Missed: loop not vectorized", seen.pop("hover"))
        self.assertEqual(seen, {
            "after_hints": {"vectorized ×4": "", "inlined": "twice(from[i]);"},
            "line_after_insertion": SUM_LOOP + 1,
            "action": "Add a pragma: 25.0% less time (20.0% to 30.0%)",
            "text_after_action": ["// new", *SOURCE.replace(ADD_PRAGMA["old"],
                                                            ADD_PRAGMA["new"]).splitlines()],
            "vanished": True, "back_after_undo": True, "status": 0})
