"""Runs the commands of docs/nightly.md, and of the recipes in deploy/ci."""
import json
import os
import re
import subprocess

import yaml

from support import OPTMILL, ROOT, Case, tool

BLOCKS = re.findall(r"```(sh|text)\n(.*?)```", (ROOT / "docs/nightly.md").read_text(), re.S)
RECIPES = ROOT / "deploy/ci"
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qam change"


class Nightly(Case):
    def shell(self, script, status=0, **variables):
        environment = {**os.environ, "PATH": f"{OPTMILL.parent}:{os.environ['PATH']}",
                       "OPTMILL_SOURCE": str(ROOT), **variables}
        done = subprocess.run(["sh", "-ec", script], cwd=self.dir, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        self.assertEqual(done.returncode, status, f"{script}\n{done.stdout}")
        return done.stdout

    def test_the_walk_through(self):
        for language, block in BLOCKS:
            if language == "sh":
                printed = self.shell(block)
            for line in block.splitlines() * (language == "text"):
                self.assertIn(line, printed)
        history = json.loads((self.dir / "store/history/history.json").read_text())
        self.assertEqual({loss["first_night"] for loss in history["losses"]},
                         {"store/nights/2026-03-04.optmill"})
        self.shell("ci/nightly.sh build store --config ci/optmill.yaml", 1, NIGHT="2026-03-04",
                   KEEP="2")
        self.assertEqual(sorted(os.listdir(self.dir / "store/nights")),
                         ["2026-03-03.optmill", "2026-03-04.optmill"])

    def repository(self):
        """The walk-through's project, with a loss that is not committed."""
        self.shell(BLOCKS[0][1] + f"cp {RECIPES}/nightly.sh {RECIPES}/optmill.yaml ci/\n"
                   f"git init -q && git add . && {COMMIT}\n"
                   "sed -i 's/^static/__attribute__((noinline)) &/' src/mix.c")

    def test_github_actions(self):
        self.repository()
        self.shell(COMMIT)
        jobs = yaml.safe_load((RECIPES / "github-actions.yml").read_text())["jobs"]
        for job, status in ("nightly", 0), ("pull-request", 1):
            commands = [step["run"] for step in jobs[job]["steps"]
                        if "run" in step and "env" not in step]
            self.shell("\n".join(commands), status, GITHUB_STEP_SUMMARY="summary.md")
        self.assertIn("Passed", (self.dir / "summary.md").read_text())
        for name in re.findall(r"optmill-diff/[a-z.]+", str(jobs)):
            self.assertIn("clamp no longer inlined", (self.dir / name).read_text())

        # This gh lists the comments in a file, and prints what it is asked to send.
        self.write("bin/gh", '#!/bin/sh\nif [ "$2" = --paginate ]; then jq "$5" comments.json\n'
                             'else echo "$4 $5"; cat; fi\n').chmod(0o755)
        (step,) = [step for step in jobs["pull-request"]["steps"] if "env" in step]
        variables = {**step["env"], "NUMBER": "7", "GITHUB_REPOSITORY": "a/b",
                     "PATH": f"{self.dir}/bin:{os.environ['PATH']}"}

        def comment(*earlier):
            self.write("comments.json", json.dumps([
                {"id": number, "user": {"login": user}, "body": body}
                for number, (user, body) in enumerate(earlier)]))
            return self.shell(step["run"], **variables).split("\n", 1)
        bot = "github-actions[bot]"
        request, body = comment((bot, "Coverage rose"))
        self.assertEqual(request, "POST repos/a/b/issues/7/comments")
        self.assertIn("clamp no longer inlined", body)
        self.assertEqual(comment((bot, body), (bot, "Coverage rose"), ("someone", body)),
                         ["PATCH repos/a/b/issues/comments/0", body])

    def test_gitlab(self):
        self.repository()
        jobs = yaml.safe_load((RECIPES / "gitlab-ci.yml").read_text())
        for job, status in zip(jobs.values(), (0, 1), strict=True):
            self.shell("\n".join(job["script"]), status, CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD")
            self.assertEqual(job["variables"]["GIT_DEPTH"], "0")
            for folder in job["artifacts"]["paths"]:
                self.assertTrue((self.dir / folder / "index.html").exists())

    def test_cron_speaks_only_of_failure(self):
        self.repository()
        tool("git", "clone", "-q", ".", "checkout", cwd=self.dir)
        command = (RECIPES / "crontab").read_text().strip().split("\n")[-1].split(None, 5)[5]
        places = {"CHECKOUT": str(self.dir / "checkout"), "STORE": str(self.dir / "store")}
        self.assertEqual(self.shell(command, NIGHT="1", **places), "")
        self.shell(COMMIT)
        self.assertIn("clamp no longer inlined", self.shell(command, NIGHT="2", **places))
        self.assertIn("<code>static int clamp", (self.dir / "store/report/diff.html").read_text())
