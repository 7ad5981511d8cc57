"""gtest's remarks to all reports, against opt-viewer.py, which takes about five minutes."""
import sys

from harness import corpus, scratch, seconds
from remark_inputs import PEER_SCRIPTS, analyze, gtest_folder


def measure(results):
    folder, out = gtest_folder(), scratch("viewer")
    ours = seconds(analyze(folder, out / "ours"), runs=7)
    peer = seconds([sys.executable, f"{PEER_SCRIPTS}/opt-viewer.py", "-j2", "-n", folder,
                    "-s", corpus("gtest"), "-o", out / "peer"], runs=1)
    results.faster("analyze, against opt-viewer.py -j2", ours, peer, 200)
    scratch("viewer")
