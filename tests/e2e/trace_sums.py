"""Adds up time traces the slow and plain way, as the right answer for optmill's tables."""
import json
import os
from collections import Counter, defaultdict
from pathlib import Path

PHASES = {"total_us": "ExecuteCompiler", "frontend_us": "Frontend", "optimizer_us": "Optimizer",
          "codegen_us": "CodeGenPasses"}
TEMPLATES = {"InstantiateClass": "class", "InstantiateFunction": "function"}


def spans_of(events):
    """(thread, start, end, name, detail) of each span, in the file's order."""
    for index, event in enumerate(events):
        if event["ph"] in "Xb" and not event["name"].startswith("Total "):
            end = event["ts"] + event["dur"] if event["ph"] == "X" else events[index + 1]["ts"]
            yield (event["tid"], event["ts"], end, event["name"],
                   event.get("args", {}).get("detail", ""))


def with_ancestors(spans):
    """Each span with those around it, the outermost first. Of two equal ones the later is outer."""
    around = []
    for span in sorted(reversed(spans), key=lambda span: (span[0], span[1], -span[2])):
        while around and (around[-1][0] != span[0] or around[-1][2] < span[2]):
            around.pop()
        yield span, list(around)
        around.append(span)


class Costs:
    def __init__(self):
        self.total, self.own, self.count = Counter(), Counter(), Counter()

    def add(self, spans, key):
        for span, around in with_ancestors(spans):
            duration = span[2] - span[1]
            self.count[key(span)] += 1
            self.own[key(span)] += duration
            self.total[key(span)] += 0 if key(span) in map(key, around) else duration
            if around:
                self.own[key(around[-1])] -= duration

    def rows(self):
        return {key: (self.total[key], self.own[key], self.count[key]) for key in self.count}


class Sums:
    def __init__(self, paths):
        self.summary, self.activities = Counter(), Counter()
        self.headers, self.templates, self.passes = Costs(), Costs(), Costs()
        self.chains = defaultdict(int)
        for path in paths:
            self.add(json.loads(Path(path).read_bytes())["traceEvents"])

    def add(self, events):
        totals = {event["name"][6:]: event["dur"] for event in events
                  if event["name"].startswith("Total ")}
        self.activities.update(totals)
        self.summary.update({key: totals.get(name, 0) for key, name in PHASES.items()},
                            traces=1, events=len(events))
        spans = list(spans_of(events))
        headers = [span for span in spans if span[3] == "Source"]
        self.headers.add(headers, lambda span: os.path.normpath(span[4]))
        for span, around in with_ancestors(headers):
            names = [outer[4].rpartition("/")[2] if i else os.path.normpath(outer[4])
                     for i, outer in enumerate(around)]
            chain = " > ".join(names) or "(directly)"
            self.chains[os.path.normpath(span[4]), chain] += span[2] - span[1]
        self.templates.add([span for span in spans if span[3] in TEMPLATES],
                           lambda span: (span[4], TEMPLATES[span[3]]))
        backends = [span for span in spans if span[3] == "Backend"]
        self.passes.add([span for span in spans
                         if any(outer[1] <= span[1] and span[2] <= outer[2] for outer in backends)],
                        lambda span: span[4] if span[3] == "RunPass" else span[3])
