"""Decodes a timeline with Perfetto's own protos, and prints its slices as JSON."""

import json
import sys
from collections import defaultdict
from pathlib import Path

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

data = Path(sys.argv[1]).read_bytes()
trace = Trace.FromString(data)
size = trace.ByteSize()
trace.DiscardUnknownFields()
assert trace.ByteSize() == size, "there are fields that Perfetto does not know"

tracks, names, labels, open_slices, slices = {}, {}, {}, defaultdict(list), []
texts, owners, process_names, categories = {}, {}, {}, {}
for packet in trace.packet:
    texts.update(
        (each.iid, each.str.decode()) for each in packet.interned_data.debug_annotation_string_values
    )
    names.update((each.iid, each.name) for each in packet.interned_data.event_names)
    labels.update((each.iid, each.name) for each in packet.interned_data.debug_annotation_names)
    categories.update((each.iid, each.name) for each in packet.interned_data.event_categories)
    if packet.track_descriptor.uuid:
        track = packet.track_descriptor
        own = f"thread {track.thread.tid}" if track.HasField("thread") else track.name or "process"
        tracks[track.uuid] = f"{tracks[track.parent_uuid]}/{own}" if track.parent_uuid else own
        if track.HasField("process"):
            assert track.process.pid not in process_names, "two processes have one id"
            process_names[track.process.pid] = track.process.process_name
            owners[track.uuid] = {"process": track.process.process_name}
        elif track.HasField("thread"):
            owners[track.uuid] = {
                "process": process_names[track.thread.pid],
                "thread": track.thread.thread_name,
            }
        else:
            owners[track.uuid] = owners[track.parent_uuid] if track.parent_uuid else {}
    if not packet.HasField("track_event"):
        continue
    event = packet.track_event
    if event.type == TrackEvent.TYPE_COUNTER:
        slices.append({"track": tracks[event.track_uuid], "value": event.double_counter_value})
        continue
    if event.type != TrackEvent.TYPE_SLICE_END:
        current = {
            "track": tracks[event.track_uuid],
            "lane": event.track_uuid,
            "name": names[event.name_iid],
            "category": categories[event.category_iids[0]],
            "start": packet.timestamp,
            "from": [str(flow) for flow in event.flow_ids],
            "to": [str(flow) for flow in event.terminating_flow_ids],
            "args": {},
            **owners[event.track_uuid],
        }
        slices.append(current)
        if event.type == TrackEvent.TYPE_INSTANT:
            current["end"] = packet.timestamp
        else:
            open_slices[event.track_uuid].append(current)
    else:
        current = open_slices[event.track_uuid].pop()
        current["end"] = packet.timestamp
    for argument in event.debug_annotations:
        kind = argument.WhichOneof("value")
        value = getattr(argument, kind)
        current["args"][labels[argument.name_iid]] = texts[value] if kind == "string_value_iid" else value
# A track may get its name after its slices.
for each in slices:
    if "lane" in each:
        each["track"] = tracks[each["lane"]]
json.dump(slices, sys.stdout)
