"""gtest's remarks to all reports, against opt-viewer.py, which takes about five minutes."""
import sys

from harness import corpus, scratch
from remark_inputs import PEER_SCRIPTS, analyze, gtest_files, gtest_folder


def measure(results):
    folder, out = gtest_folder(), scratch("viewer")
    peer = [sys.executable, f"{PEER_SCRIPTS}/opt-viewer.py", "-j2", "-n", folder,
            "-s", corpus("gtest"), "-o", out / "peer"]
    results.job("remarks to all reports", gtest_files(), analyze(folder, out / "ours"), peer, 300,
                slow_peer=True)
    scratch("viewer")
