"""llvm-dwarfdump's statistics, in the shape that optmill gives its own."""
import json
import subprocess

LABELS = ["0%", "(0%,10%)", *(f"[{n}%,{n + 10}%)" for n in range(10, 100, 10)), "100%"]
GROUPS = {"variables": ("variables", "variables"), "params": ("params", "params"),
          "locals": ("local vars", "local_vars")}
COVERED = "parent scope covered by DW_AT_location"


def reshape(peer):
    def group(counted, summed):
        return {
            "processed": peer[f"#{counted} processed by location statistics"],
            "buckets": [peer[f"#{counted} with {label} of {COVERED}"] for label in LABELS],
            "buckets_without_entry_values": [
                peer[f"#{counted} - entry values with {label} of {COVERED}"] for label in LABELS],
            "scope_bytes": peer[f"sum_all_{summed}(#bytes in parent scope)"],
            "covered_bytes": peer[f"sum_all_{summed}(#bytes in {COVERED})"],
            "entry_value_bytes":
                peer[f"sum_all_{summed}(#bytes in parent scope covered by DW_OP_entry_value)"]}

    return {"locations": {key: group(*names) for key, names in GROUPS.items()},
            "availability": {"source_variables": peer["#source variables"],
                             "with_location": peer["#source variables with location"],
                             "unique_variables": peer["#unique source variables"]}}


def peer_numbers(*paths, cwd=None):
    """By file; an archive's member is `lib.a(member.o)`."""
    text = subprocess.run(["llvm-dwarfdump-22", "--statistics", *map(str, paths)], cwd=cwd,
                          capture_output=True, text=True, check=True).stdout
    files = json.loads("[" + text.replace("}\n{", "},{") + "]")
    return {file["file"]: reshape(file) for file in files}


def numbers(summary):
    """The same keys of report.json, of `locstats --json`, or of one of its files."""
    return {key: summary[key] for key in ("locations", "availability")}


def add_up(values):
    """The sum of numbers, or of lists or dictionaries of one shape."""
    values = list(values)
    if isinstance(values[0], dict):
        return {key: add_up(value[key] for value in values) for key in values[0]}
    return [add_up(column) for column in zip(*values)] if isinstance(values[0], list) \
        else sum(values)
