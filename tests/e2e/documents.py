"""Reads SARIF and Markdown as the services that take them do."""
import gzip
import json
from html.parser import HTMLParser

import jsonschema

from support import DATA, tool


def read_sarif(path):
    """The one run of a SARIF file, which must be valid against the schema and for GitHub."""
    schema = json.loads(gzip.decompress((DATA / "sarif/sarif-2.1.0-rtm.5.json.gz").read_bytes()))
    log = json.loads(path.read_text())
    jsonschema.Draft4Validator(schema).validate(log)
    (run,) = log["runs"]
    assert len(run["results"]) <= 25000 and len(gzip.compress(path.read_bytes())) < 10 ** 7
    for rule in run["tool"]["driver"]["rules"]:
        for key in "shortDescription", "fullDescription", "help":
            assert 0 < len(rule[key]["text"]) <= 1024, rule
    for result in run["results"]:
        (first,) = result["locations"]
        for location in first, *result.get("relatedLocations", []):
            place = location["physicalLocation"]
            assert place["artifactLocation"]["uri"] and place["region"]["startLine"] > 0, result
    return run


class Rendered(HTMLParser):
    """A Markdown file as GitHub's parser renders it: its `text`, and the `tags` that it uses."""

    def __init__(self, path):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(tool("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink",
                       "-e", "strikethrough", path))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data.replace("\N{WORD JOINER}", "")
