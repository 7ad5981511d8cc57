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


def opening_time(browser, index, fragment="", runs=RUNS):
    """From the start of a fresh load until the page is drawn."""
    def once():
        browser.load(index, fragment)
        browser.settle()
        return browser.run(PAINTED) / 1000

    return median(once() for _ in range(runs))


def ask(browser, fragment):
    """The seconds from a change of address until the answer is drawn."""
    began = browser.run("location.hash = arguments[0]; return performance.now()", fragment)
    browser.settle()
    return (browser.run(PAINTED) - began) / 1000


def first_answer(index, fragment):
    """The seconds that a reader's first question takes, and the rows that it shows.

    It is asked from the overview of a new browser, so no data is loaded and no script is warm.
    """
    with closing(Browser(logs=False)) as browser:
        opening_time(browser, index, runs=1)
        return ask(browser, fragment), len(browser.texts("tbody tr"))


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
        later = max(ask(browser, fragment) for fragment in QUESTIONS.values())
    most_rows = 0
    for what, fragment in QUESTIONS.items():
        times, rows = zip(*(first_answer(index, fragment) for _ in range(RUNS)))
        within(results, f"{what}, asked first", median(times), 0.5)
        most_rows = max(most_rows, *rows)
    results.note("the slowest of those, asked in turn from the list of remarks", f"{later:.2f} s")
    results.check("most rows in a page", most_rows, f"at most {BOUNDED_ROWS}",
                  most_rows <= BOUNDED_ROWS)
