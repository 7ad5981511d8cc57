"""How soon an editor is answered from a report of five million remarks."""
import json
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from harness import OPTMILL, ROOT, corpus, scratch, seconds
from remark_inputs import analyze, tenfold

sys.path.append(str(ROOT / "tests/e2e"))
from editor_support import Editor, about, frame, span  # noqa: E402

COPY = re.compile(r"c\d{5}/")  # the folder that make-unique adds to each path
RUNS = 7


def make_source(name, workspace):
    """The copies' sources do not exist, so this puts one where a moved checkout would have it."""
    original = corpus("gtest") / COPY.sub("", name)
    path = workspace / name.lstrip("/")
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy2(original, path))


def timed(times, what, action):
    began = time.perf_counter()
    result = action()
    times.setdefault(what, []).append((time.perf_counter() - began) * 1000)
    return result


def session(report, path, times):
    """The file is opened at once, so its wait includes the reading of the report. Hints are asked
    for with it, as editors do.

    Returns the diagnostics, and the server's peak memory.
    """
    text = path.read_text()
    editor = Editor([OPTMILL, "lsp", report], report.parent)
    editor.initialize(report.parent)
    opening = frame({"method": "textDocument/didOpen", "params": about(path, text=text, version=0)})
    opening += frame({"id": "hints", "method": "textDocument/inlayHint",
                      "params": {**about(path), "range": span(0, 0, text.count("\n"), 0)}})
    diagnostics = timed(times, "open",
                        lambda: editor.send_bytes(opening) or editor.diagnostics(path))
    hints = timed(times, "its first hints", editor.receive)["result"]
    timed(times, "a hover", lambda: editor.hover(path, hints[0]["position"]["line"]))
    timed(times, "diagnostics after an edit", lambda: editor.change(path, (span(0, 0), "\n")))
    status = Path(f"/proc/{editor.process.pid}/status").read_text()
    editor.quit()
    return diagnostics, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024


def measure_build(results, build):
    workspace = scratch("editor")
    report = workspace / "optmill-report"
    seconds(analyze(build, report, "--format=json"), runs=1)
    findings = json.loads((report / "report.json").read_text())["findings"]
    (busiest, _), = Counter(place["file"] for finding in findings for place in finding["places"]
                            if place["line"]).most_common(1)
    header = json.loads(subprocess.check_output(
        [OPTMILL, "query", report, "--path", COPY.search(busiest)[0] + "basic_string.h",
         "--limit=1", "--format=jsonl"]))["file"]
    for what, name in ("the file with most findings", busiest), ("the largest header", header):
        path, times = make_source(name, workspace), {}
        diagnostics, memory = [session(report, path, times) for _ in range(RUNS)][-1]
        assert name != busiest or diagnostics[0]["code"] != "outdated"
        opening = median(times.pop("open"))
        results.check(f"{len(diagnostics)} diagnostics on opening {what}, in a new server",
                      f"{opening:.0f} ms", "100 ms", opening <= 100)
        results.note("then", ", ".join(f"{step} {median(taken):.1f} ms"
                                       for step, taken in times.items()))
        results.under("the server's memory", memory, 128e6)
    scratch("editor")


def measure(results):
    if tenfold():
        measure_build(results, tenfold())
    else:
        results.note("the editor", "skipped, as the shared reference folder is missing")
