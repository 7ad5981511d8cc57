"""Runs one test file as `python -m unittest` does, and also says what it skipped and why."""
import unittest


class Result(unittest.TextTestResult):
    def printErrors(self):
        super().printErrors()
        for test, why in self.skipped:
            self.stream.writeln(f"skip {test.id()}: {why}")


if __name__ == "__main__":
    unittest.main(module=None, testRunner=unittest.TextTestRunner(resultclass=Result))
