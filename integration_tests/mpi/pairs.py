"""Pairs the message events that babeltrace2 prints (see docs/messages.md), and prints counts."""

import json
import re
import sys
from collections import defaultdict

Event = dict[str, str]

events: dict[str, list[Event]] = defaultdict(list)
for line in sys.stdin:
    if match := re.search(r"lttng_ust_message:(\w+): (.*)", line):
        events[match[1]].append(dict(re.findall(r'(\w+) = \(? ?"?([-\w]+)', match[2])))


def key(event: Event, *names: str) -> tuple[str, ...]:
    return tuple(event[name] for name in names)


def by_message(ends: list[Event]) -> dict[tuple[str, ...], Event]:
    found = {key(each, "communicator", "source", "destination", "tag", "number"): each for each in ends}
    assert len(found) == len(ends), "two ends have one number"
    return found


late = {key(each, "vpid", "operation"): each["number"] for each in events["number"]}
for receive in events["receive"]:
    receive["number"] = late.get(key(receive, "vpid", "operation"), receive["number"])
sends, receives = by_message(events["send"]), by_message(events["receive"])
pairs = sends.keys() & receives.keys()

collectives = defaultdict(list)
for each in events["collective"]:
    collectives[key(each, "communicator", "number", "pattern", "root", "members")].append(each["rank"])
whole = sum(len(set(ranks)) == len(ranks) == int(members) for (*_, members), ranks in collectives.items())

posted = {key(each, "vpid", "operation") for name in ("send", "post", "collective") for each in events[name]}
ended = {key(each, "vpid", "operation") for name in ("receive", "complete") for each in events[name]}
counts = {
    "pairs": len(pairs),
    "of_other_size": sum(sends[each]["bytes"] != receives[each]["bytes"] for each in pairs),
    "unpaired": len(sends.keys() ^ receives.keys()),
    "collectives": whole,
    "partial_collectives": len(collectives) - whole,
    "never_completed": sum(operation != "0" for _, operation in posted - ended),
}
print(json.dumps(counts))
