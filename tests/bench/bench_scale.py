"""Ten times gtest, and 100,000 small files, each against a tenth of itself. Needs 10 GB of disk."""
import sys
from contextlib import closing

from bench_site import opening_time, within
from harness import ROOT, peaks, scratch, seconds, seconds_in_turn
from remark_inputs import analyze, remark_counts, small_files, tenfold

sys.path.append(str(ROOT / "tests/e2e"))
from browser import Browser  # noqa: E402


def compare_with_a_tenth(results, name, folder, out):
    """Returns the peaks of the tenth and of the whole."""
    tenth = analyze(min(folder.glob("*0")), out.with_name("scale-tenth"))
    whole = analyze(folder, out)
    small_peaks, large_peaks = peaks(tenth), peaks(whole)
    small_time, time = seconds_in_turn([tenth, whole], 5)
    results.check(f"{name}: time", f"{time:.2f} s, {time / small_time:.1f} times a tenth's",
                  "10 times", time <= 10 * small_time)
    growth = sum(large_peaks) / sum(small_peaks)
    results.check(f"{name}: memory",
                  f"{sum(large_peaks) / 1e6:.0f} MB, {growth:.1f} times a tenth's",
                  "10 times", growth <= 10)
    return small_peaks, large_peaks


def measure(results):
    out = scratch("scale")
    compare_with_a_tenth(results, "100,000 files", small_files(), out)
    if not tenfold():
        results.note("ten times gtest", "skipped, as the shared reference folder is missing")
        return
    _, (coordinator, *workers) = compare_with_a_tenth(results, "ten times gtest", tenfold(), out)
    unique = remark_counts(out)["unique"]
    results.check("the coordinator's memory", f"{coordinator / unique:.0f} bytes for each of "
                  f"{unique:,} unique remarks", "under 200", coordinator / unique < 200)
    with closing(Browser()) as browser:
        within(results, "its first page", opening_time(browser, out / "index.html"), 1)

    joined = out / "joined.opt.yaml"
    seconds(f"cat {tenfold()}/c00000/* > {joined}", runs=1)
    _, *on_joined = peaks(analyze(joined, out))
    results.under("a worker on one 1 GB file, against 1.5 times its peak on many smaller ones",
                  max(on_joined), 1.5 * max(workers))
    scratch("scale-tenth")
    scratch("scale")
