"""The package, the archive and `make install`, each used as a newcomer would."""
import json
import os
import re
import shlex
import tarfile
import unittest

import mixed_build
from support import BUILD, OPTMILL, RELEASE, ROOT, Case, tool

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
VERSION = tool(RELEASE, "--version").split()[1]

needs_git = unittest.skipUnless((ROOT / ".git").exists(), "these sources are not a git checkout")


def make(*arguments, **options):
    """As from a shell, without what `make test` passes down."""
    variables = {key: value for key, value in os.environ.items()
                 if not key.startswith(("MAKE", "MFLAGS"))}
    return tool("make", *arguments, env=variables, **options)


def listed_commands():
    listing = tool(OPTMILL, "--help").split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+(?: [a-z]+\b(?=  |$))?)", listing, re.MULTILINE)


def listed_flags(command):
    return set(re.findall(r"^  (?:-\w, |    )(--[\w-]+)", tool(OPTMILL, *command.split(), "--help"),
                          re.MULTILINE))


class Installing(Case):
    def use_as_newcomer(self, prefix):
        self.dir.chmod(0o755)
        home = self.dir / "home"
        mixed_build.make(home)
        tool("chmod", "-R", "a+rwX", home)
        shell = {"cwd": home, "env": {"PATH": f"{prefix}/bin:/usr/bin:/bin"}, **NOBODY}
        self.assertIn("index.html", tool("optmill", "analyze", ".", **shell))
        report = json.loads((home / "optmill-report/report.json").read_text())
        self.assertGreater(report["remarks"]["unique"], 0)
        self.assertGreater(report["locations"]["variables"]["processed"], 0)
        self.assertGreater((home / "optmill-report/site/site.js").stat().st_size, 0)
        self.assertIn("optmill analyze", tool("man", "optmill", **shell))
        self.assertTrue((prefix / "share/doc/optmill/docs/inputs.md").read_text())

        page = tool("optmill", "manual", **shell).replace("\\-", "-")
        links = {path.name: path for path in (prefix / "lib/optmill").iterdir()}
        self.assertEqual(set(links), set(re.findall(r"A link named \\fB(.*)\\fR", page)))
        self.assertIn("Total number of remarks", tool(links["opt-stats.py"], ".", **shell))

    def test_from_the_package(self):
        make("deb", f"BUILD={BUILD.relative_to(ROOT)}", "-o", "all", cwd=ROOT)
        package, = BUILD.glob(f"optmill_{VERSION}_*.deb")
        depends = tool("dpkg-deb", "--field", package, "Depends").strip()
        self.assertIn("libelf1", depends)
        self.assertNotRegex(depends, "llvm|python|-dev")
        tool("dpkg-checkbuilddeps", "-I", "-d", depends, "/dev/null")

        root = self.dir / "root"
        (root / "var/lib/dpkg").mkdir(parents=True)
        dpkg = ["dpkg", f"--root={root}", "--log=/dev/null",
                "--force-depends,not-root,bad-path"]
        tool(*dpkg, "--install", package)
        self.use_as_newcomer(root / "usr")
        tool(*dpkg, "--remove", "optmill")
        self.assertFalse((root / "usr").exists())

    @needs_git
    def test_from_a_git_address(self):
        clone, prefix = self.dir / "clone", self.dir / "my prefix"
        tool("git", "clone", "-q", "--depth=1", ROOT.as_uri(), clone)
        make("install", f"PREFIX={prefix}", "CFLAGS=-O0", cwd=clone)
        self.assertEqual(tool("git", "status", "--porcelain", cwd=clone), "")
        clone.chmod(0o700)
        self.use_as_newcomer(prefix)
        make("uninstall", f"PREFIX={prefix}", cwd=clone)
        self.assertEqual([path for path in prefix.rglob("*") if not path.is_dir()], [])

    @needs_git
    def test_the_archive_holds_the_committed_sources(self):
        make("dist", f"BUILD={self.dir}", cwd=ROOT)
        with tarfile.open(self.dir / f"optmill-{VERSION}.tar.gz") as archive:
            names = {member.name for member in archive if not member.isdir()}
        committed = tool("git", "ls-tree", "-rz", "--name-only", "HEAD", cwd=ROOT).split("\0")[:-1]
        self.assertEqual(names, {f"optmill-{VERSION}/{name}" for name in committed})


class Describing(Case):
    """The manual page and the completions say what --help says."""

    @classmethod
    def setUpClass(cls):
        cls.flags = {command: listed_flags(command) for command in listed_commands()}

    def test_the_manual_page(self):
        self.assertIn("--output", self.flags["profdata merge"])
        page = self.write("optmill.1", self.optmill("manual").stdout)
        done = self.optmill("--warnings", "-l", page, program="man",
                            env={**os.environ, "MANWIDTH": "100", "LC_ALL": "C.UTF-8"})
        self.assertEqual(done.stderr, "")
        commands, general = done.stdout.split("OPTIONS OF EVERY COMMAND")
        parts = re.split(r"^   optmill (.*?) \[OPTION\].*", commands, flags=re.MULTILINE)[1:]
        self.assertEqual(
            {command: set(re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", text + general, re.MULTILINE))
             for command, text in zip(parts[::2], parts[1::2])}, self.flags)

    def check_completions(self, shell, complete):
        self.write(shell, self.optmill("completion", shell).stdout)
        self.assertLessEqual({command.split()[0] for command in self.flags}, complete("optmill "))
        self.assertEqual(complete("optmill profdata "), {"merge", "show", "overlap"})
        for command, flags in self.flags.items():
            self.assertEqual(complete(f"optmill {command} --"), flags)

    def test_bash(self):
        def complete(line):
            words = line.split(" ")
            return set(tool("bash", "-c", f"""source ./bash
                COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
                _optmill; echo "${{COMPREPLY[@]}}" """, cwd=self.dir).split())

        self.check_completions("bash", complete)

    def test_fish(self):
        def complete(line):
            output = tool("fish", "--no-config", "-c", f"source ./fish; complete -C '{line}'",
                          cwd=self.dir, env={**os.environ, "HOME": self.dir})
            return {row.split("\t")[0] for row in output.splitlines()}

        self.check_completions("fish", complete)

    def test_zsh(self):
        # zsh completes only at a prompt, so it gets a terminal. The prompt fills itself in:
        # keys typed while zsh sets the terminal up can be lost.
        self.write(".zshrc", r"""autoload compinit; compinit -C
            _optmill() { source ./zsh }; compdef _optmill optmill
            stty cols 300 rows 300; unsetopt always_last_prompt; LISTMAX=1000; PS1=
            zle-line-init() {
                LBUFFER=$TYPED; zle list-choices; zle -R; print "\nFINISHED"; exit
            }
            zle -N zle-line-init""")
        script = """zmodload zsh/zpty; zpty shell zsh -di
            zpty -r shell listed '*FINISHED*'; print -r -- $listed"""

        def complete(line):
            output = tool("zsh", "-fc", script, cwd=self.dir,
                          env={**os.environ, "TERM": "xterm", "ZDOTDIR": self.dir, "TYPED": line})
            output = re.sub(r"\x1b\[[?\d;]*\w", "", output)
            rows = output.replace(line.strip(), "\n").splitlines()
            listed = " ".join(row.split(" -- ")[0] for row in rows).split()
            return {word for word in listed if re.fullmatch(r"(--)?[a-z][\w-]+", word)
                    and word.startswith("--") == line.endswith("--")}

        self.check_completions("zsh", complete)
