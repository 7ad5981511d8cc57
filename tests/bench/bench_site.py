"""The HTML report in Chromium from file://: its size, what a page loads, and how soon it answers.

It is measured on gtest, and on a build of ten times its remarks. OPTMILL_SITE_COPIES=10,40 adds one
of forty times, which takes 5 GB of memory.
"""
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlparse

from harness import OPTMILL, ROOT, corpus, finish, scratch, start
from remark_inputs import gtest_files, made_once, remark_counts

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
COPIES = [int(count) for count in os.environ.get("OPTMILL_SITE_COPIES", "10").split(",")]
MOST_BYTES_LOADED = 20e6
# These mean the same in a build of any number of copies.
BOUNDED_PAGES = {
    "the overview": "",
    "the list of remarks": "#/remarks",
    "all remarks of a pass, by source": "#/remarks?show=all&pass=gvn&sort=source",
    "all remarks, by function": "#/remarks?show=all&sort=function",
    "a search for a function": "#/search?q=VerifyAndClearExpectationsLocked",
    "a search for a file": "#/search?q=gtest-death-test.cc",
    "a search for a common word": "#/search?q=allocator",
    "a search for a rare word": "#/search?q=sigaction",
    "a search for a word found nowhere": "#/search?q=zebra",
    "the list of files": "#/files",
    "the list of functions": "#/functions",
    "the functions, by stack frame": "#/functions?sort=stack",
}
# Each is the first link of a list.
LINKED_PAGES = {
    "the function with the most remarks": ("#/functions?sort=remarks", "td .name a"),
    "a usual function": ("#/functions?page=20", "td .name a"),
    "a source file": ("#/files?q=/gtest-port.cc&sort=remarks", "a.file"),
    "the largest header": ("#/files?q=include/&sort=remarks", "a.file"),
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


def bytes_requested(browser):
    """Since the last call."""
    return size_of(Path(unquote(urlparse(url).path)) for url in browser.requests()
                   if url.startswith("file:"))


def copies_of_gtest(count):
    """Folders of remarks. Each has functions and sources of its own, and all share the system's
    headers, which thus grow with the build."""
    def fill(folder, copy):
        for path in gtest_files():
            text = re.sub(rb"( _Z\w+)\n", rb"\1.c%d\n" % copy, path.read_bytes())
            text = re.sub(rb"(File: '?)(?=[\w.])", rb"\1c%d/" % copy, text)
            subprocess.run(["zstd", "-q", "-1", "-o", folder / f"{path.name}.zst"], input=text,
                           check=True)

    return [made_once(f"gtest-copies/{copy}", lambda folder: fill(folder, copy))
            for copy in range(count)]


def measure_loads(results, index):
    """What each page loads when it is the first to be opened, and how long that takes."""
    build = f"{remark_counts(index.parent)['unique'] / 1e6:.1f} million remarks"
    results.note(f"{build}, HTML in all",
                 f"{size_of(index.parent.glob('site/**/*.*')) / 1e6:.0f} MB")
    with closing(Browser()) as browser:
        pages = dict(BOUNDED_PAGES)
        for what, (fragment, selector) in LINKED_PAGES.items():
            opening_time(browser, index, fragment, runs=1)
            pages[what] = browser.find(f"main:not([hidden]) {selector}").get_property("hash")
        for what, fragment in pages.items():
            time = opening_time(browser, index, fragment)
            browser.requests()
            opening_time(browser, index, fragment, runs=1)
            browser.wait_until("!document.querySelector('.searching')")
            size = bytes_requested(browser)
            partial = ", partial" if browser.texts(".partial.warn") else ""
            results.check(f"{build}, {what}", f"{size / 1e6:.1f} MB, {time:.2f} s{partial}",
                          f"under {MOST_BYTES_LOADED / 1e6:.0f} MB and 1 s",
                          size < MOST_BYTES_LOADED and time < 1)


def measure_sizes(results, index):
    """Also returns the address of the page of basic_string.h."""
    site = [index, *index.parent.glob("site/**/*.*")]
    results.under("HTML in all", size_of(site), 60e6)
    with closing(Browser()) as browser:
        browser.load(index)
        browser.settle()
        results.under("first page", bytes_requested(browser), 1e6)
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

    measure_loads(results, index)
    for count in COPIES:
        finish(start([OPTMILL, "analyze", *copies_of_gtest(count), "-o", scratch("site")]), (0,))
        measure_loads(results, index)
    scratch("site")
