"""The HTML report on gtest, in Chromium from file://: its size, and how soon it answers."""
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlparse

from harness import OPTMILL, ROOT, corpus, finish, scratch, start

sys.path.append(str(ROOT / "tests/e2e"))
from browser import Browser  # noqa: E402

RUNS = 3
PAINTED = "return new Promise(done => requestAnimationFrame(() => done(performance.now())))"
BOUNDED_ROWS = 100
QUESTIONS = {
    "all remarks": "#/remarks?show=all",
    "a filter by pass, sorted by source": "#/remarks?show=all&pass=gvn&sort=source",
    "a search for a common word": "#/remarks?show=all&q=allocator",
    "a search for two phrases": "#/remarks?show=all&q=%22inlined+into%22+%22cost=25%22",
    "a search that finds nothing": "#/remarks?show=all&q=zebra",
    "a search across everything": "#/search?q=Mutex",
}


def opening_time(browser, index, fragment=""):
    """From the start of a fresh load until the page is drawn."""
    def once():
        browser.load(index, fragment)
        browser.settle()
        return browser.run(PAINTED) / 1000

    return median(once() for _ in range(RUNS))


def answer_time(browser, index, first, fragment):
    """From a freshly opened page, with nothing loaded ahead, until the answer is drawn."""
    def once():
        browser.load(index, first)
        browser.settle()
        browser.run(PAINTED)
        began = browser.run("location.hash = arguments[0]; return performance.now()", fragment)
        browser.settle()
        return (browser.run(PAINTED) - began) / 1000

    return median(once() for _ in range(RUNS))


def within(results, what, seconds, limit):
    results.check(what, f"{seconds:.2f} s", f"under {limit} s", seconds < limit)


def size_of(paths):
    return sum(path.stat().st_size for path in paths)


def measure_sizes(results, index):
    """Also returns the address of the page of basic_string.h."""
    site = [index, *index.parent.glob("site/**/*.*")]
    results.under("HTML in all", size_of(site), 60e6)
    with closing(Browser()) as browser:
        browser.load(index)
        browser.settle()
        loaded = [Path(unquote(urlparse(url).path)) for url in browser.requests()]
        results.under("first page", size_of(path for path in loaded if path in site), 1e6)
        for fragment in [*QUESTIONS.values(), "#/files?q=/basic_string.h"]:
            browser.run("location.hash = arguments[0]", fragment)
            browser.settle()
        header = browser.find("a.file").get_property("hash")
        browser.load(index, header)
        browser.settle()
        faults = browser.faults()
        results.check("console errors and network requests", len(faults), 0, not faults)
    return header


def measure(results):
    index = scratch("site").resolve() / "index.html"
    finish(start([OPTMILL, "analyze", corpus("gtest") / "build", "-o", index.parent]), (0,))
    header = measure_sizes(results, index)
    with closing(Browser(logs=False)) as browser:
        within(results, "first page", opening_time(browser, index), 1)
        within(results, "basic_string.h", opening_time(browser, index, header), 1)
        within(results, "the list of remarks", opening_time(browser, index, "#/remarks"), 1)
        most_rows = 0
        for what, fragment in QUESTIONS.items():
            within(results, what, answer_time(browser, index, "#/remarks", fragment), 0.5)
            most_rows = max(most_rows, len(browser.texts("tbody tr")))
        results.check("most rows in a page", most_rows, f"at most {BOUNDED_ROWS}",
                      most_rows <= BOUNDED_ROWS)
        cold = answer_time(browser, index, "", QUESTIONS["a search across everything"])
        results.note("that search from the overview, with no data loaded yet", f"{cold:.2f} s")
