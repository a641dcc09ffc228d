"""Compares iprof's listing with babeltrace2's text, event for event. Prints how many values agreed."""

import re
import sys
from pathlib import Path

OURS = re.compile(r"(\d+):(\d+):(\d+)\.(\d+) - \S+ - vpid: (\d+), vtid: (\d+) - (\S+):(.*)")
THEIRS = re.compile(r"\[(\d+):(\d+):(\d+)\.(\d+)\] \S+ \S+ (\S+): .*?vpid = (\d+), vtid = (\d+)(.*)")
NUMBER = r"-?(?:0x[0-9a-fA-F]+|\d+)"


def nanoseconds(match):
    hours, minutes, seconds, rest = map(int, match.groups()[:4])
    return ((hours * 60 + minutes) * 60 + seconds) * 10**9 + rest


def numbers(text):
    return [int(word, 0) for word in re.findall(NUMBER, re.sub(r"\[\d+\] =", "", text))]


def without_structures(text):
    inner = re.sub(r"\{[^{}]*\}", "", text)
    return text if inner == text else without_structures(inner)


def events(path, pattern, identity):
    matches = [pattern.fullmatch(line) for line in Path(path).read_text(errors="replace").splitlines()]
    assert all(matches), f"{path} has a line that is not an event"
    times = [nanoseconds(match) for match in matches]
    assert times == sorted(times), f"{path} is not in time order"
    # Threads may tie, so each one's events are compared in its own order.
    return sorted(matches, key=lambda match: match.group(*identity))


ours = events(sys.argv[1], OURS, (5, 6))
theirs = events(sys.argv[2], THEIRS, (6, 7))
assert len(ours) == len(theirs), f"{len(ours)} events against {len(theirs)}"
agreed = 0
for our, their in zip(ours, theirs):
    assert our.group(7, 5, 6) == their.group(5, 6, 7), (our[0], their[0])
    assert abs(nanoseconds(our) - nanoseconds(their)) <= int(sys.argv[3]), (our[0], their[0])
    plain = without_structures(re.sub(r'"[^"]*"', "", our[8]))
    for name, value in re.findall(rf"(\w+): ({NUMBER}|\[{NUMBER}(?:, {NUMBER})*\])(?=,|$)", plain):
        found = re.search(rf" {name} = (\[ .*? \]|{NUMBER})", their[8])
        if name != "param_value_vals":
            assert numbers(found[1]) == numbers(value), (name, our[0], their[0])
            agreed += 1
print(agreed)
