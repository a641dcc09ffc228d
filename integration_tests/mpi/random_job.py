"""random_job.py TEMPLATE DIRECTORY SEED [skewed]: writes a random job, and prints its true explanation.

The job is played forwards. Each rank carries the path that led to its present, and takes over another's
when it has waited for that. iprof finds the path backwards, from the trace.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from synthetic_job import FIRST_TICK, PATTERNS, WORLD, Host, SyntheticJob, call

CALL, LATENCY = 20, 5000
COLLECTIVES = {
    "Barrier": "barrier",
    "Allreduce": "all_to_all",
    "Bcast": "one_to_all",
    "Reduce": "all_to_one",
    "Scan": "prefix",
}

rng = random.Random(sys.argv[3])
numbers, sent = Counter(), Counter()


class Moment:
    """A time on a rank, and the critical path that leads to it."""

    def __init__(self, rank, time, path):
        self.rank, self.time, self.path = rank, time, path

    def after(self, length, kind, name, rank=None):
        rank = self.rank if rank is None else rank
        return Moment(rank, self.time + length, self.path + Counter({(kind, name, rank): length}))


class Rank:
    def __init__(self, number):
        self.number = number
        self.now = self.device_free = Moment(number, FIRST_TICK, Counter())
        self.events, self.commands = [], []
        self.doing = []  # (start, end, kind, name)
        self.waits = []  # (start, end, kind, name, peer)
        self.in_mpi = self.operations = 0

    def go_to(self, moment, kind, name):
        self.doing.append((self.now.time, moment.time, kind, name))
        self.now = moment

    def work(self, longest=20_000, name="(host)"):
        self.go_to(self.now.after(rng.randrange(2000, longest), "host", name), "host", name)

    def work_in_range(self):
        fields = {"backend": "thapi", "name": rng.choice(["mesh", "output"]), "start_time": self.now.time}
        self.events.append(("range_push", self.now.time, fields))
        self.work(20_000_000, fields["name"])
        self.events.append(("range_pop", self.now.time, fields))

    def launch(self):
        self.work()
        entry, name = self.now, rng.choice(["flux", "update"])
        self.go_to(entry.after(CALL, "call", "clEnqueueNDRangeKernel"), "call", "clEnqueueNDRangeKernel")
        self.events += call("clEnqueueNDRangeKernel", entry.time, self.now.time)
        ready = max(self.now, self.device_free, key=lambda each: each.time)
        start = ready.after(LATENCY, "command", f"{name} (queued)")
        self.device_free = start.after(rng.randrange(100_000, 10_000_000), "command", name)
        self.commands.append((name, entry.time, start.time, self.device_free.time))

    def finish(self):
        self.work()
        entry = self.now.time
        for name, _, start, end in self.commands:
            for until, what in ((start, f"{name} (queued)"), (end, name)):
                if until > self.now.time:
                    self.go_to(Moment(self.number, until, self.device_free.path), "command", what)
        self.go_to(self.now.after(CALL, "call", "clFinish"), "call", "clFinish")
        thread = {"backend": "cl", "device_name": "device", "submit_stream": 1, "kind": 1}
        commands = []
        for name, submit, start, end in self.commands:
            times = {"submit_time": submit, "start_time": start, "duration_ns": end - start}
            commands.append(("command", {**thread, "name": name, **times}))
        self.events += call("clFinish", entry, self.now.time, *commands)
        self.commands = []

    def mpi(self, name, written, needs=()):
        """`needs` has a kind of wait and a moment for each thing that the call cannot end without."""
        entry = self.now
        kind, ready = max(needs, key=lambda need: need[1].time, default=("", entry))
        if ready.time > entry.time:
            self.waits.append((entry.time, ready.time, kind, name, ready.rank))
        else:
            ready = entry
        self.go_to(ready.after(CALL, "message", name, self.number), "message", name)
        self.events += call(name, entry.time, self.now.time, *written)
        self.in_mpi += self.now.time - entry.time

    def post(self, name, event, fields):
        """Returns the operation, and the moment of the call."""
        self.work()
        self.operations += 1
        entry, operation = self.now, {"operation": self.operations}
        self.mpi(name, [(event, {**fields, **operation})])
        return operation, entry


def new_message(sender, receiver):
    channel = (sender.number, receiver.number, rng.randrange(2))
    numbers[channel] += 1
    fields = dict(zip(("source", "destination", "tag"), channel), bytes=rng.randrange(1000))
    sent[channel[:2]] += fields["bytes"]
    return {"communicator": WORLD, "number": numbers[channel], **fields}


def send_and_receive(ranks):
    sender, receiver = rng.sample(ranks, 2)
    message = new_message(sender, receiver)
    sender.work()
    receiver.work()
    sending, receiving = sender.now, receiver.now
    if rng.random() < 0.5:
        sender.mpi("MPI_Send", [("send", message)])
    else:
        sender.mpi("MPI_Ssend", [("send", message)], [("late-receiver", receiving)])
    receiver.mpi("MPI_Recv", [("receive", message)], [("late-sender", sending)])


def exchange(ranks):
    """Messages that are posted, and after some work completed together."""
    written, needs, blocked = {each: [] for each in ranks}, {each: [] for each in ranks}, []
    for _ in range(rng.randrange(1, 5)):
        sender, receiver = rng.sample(ranks, 2)
        message = new_message(sender, receiver)
        receiving, _ = receiver.post("MPI_Irecv", "post", {})
        sending, posted = sender.post("MPI_Isend", "send", message)
        written[receiver].append(("receive", {**message, **receiving}))
        written[sender].append(("complete", sending))
        needs[receiver].append(("late-sender", posted))
        blocked += [(sender, receiver)] * rng.randrange(2)
    for rank in ranks:
        rank.work(3_000_000)
    for sender, receiver in blocked:
        needs[sender].append(("late-receiver", receiver.now))
    for rank in ranks:
        rank.mpi("MPI_Waitall", written[rank], needs[rank])


def collective(members, name, blocks=True):
    pattern, root = COLLECTIVES[name], rng.choice(members)
    communicator = WORLD + sum(2 ** (each.number + 8) for each in members)
    numbers[communicator] += 1
    common = {
        "communicator": communicator,
        "number": numbers[communicator],
        "members": len(members),
        "bytes": 8,
    }
    common |= {"pattern": PATTERNS.index(pattern), "root": root.number if "one" in pattern else -1}
    posts, last_calls = [], []
    for place, rank in enumerate(members):
        fields = {**common, "rank": rank.number, "place": place}
        if blocks:
            rank.work()
            posts.append(rank.now)
            last_calls.append((f"MPI_{name}", [("collective", fields)]))
        else:
            operation, entry = rank.post(f"MPI_I{name.lower()}", "collective", fields)
            rank.work(3_000_000)
            posts.append(entry)
            last_calls.append(("MPI_Wait", [("complete", operation)]))
    for place, rank in enumerate(members):
        needed = {
            "one_to_all": [posts[members.index(root)]],
            "all_to_one": posts if rank is root else [],
            "prefix": posts[:place],
        }.get(pattern, posts)
        rank.mpi(*last_calls[place], [("late-rank", each) for each in needed])


def play(ranks):
    collective(ranks, "Barrier")
    for _ in range(150):
        some = sorted(rng.sample(ranks, rng.randrange(2, len(ranks) + 1)), key=ranks.index)
        rng.choice(
            [
                rng.choice(ranks).work_in_range,
                rng.choice(ranks).launch,
                rng.choice(ranks).launch,
                rng.choice(ranks).finish,
                lambda: send_and_receive(ranks),
                lambda: exchange(ranks),
                lambda some=some: collective(some, rng.choice(list(COLLECTIVES)), rng.random() < 0.7),
            ]
        )()
    for rank in ranks:
        rank.finish()
    collective(ranks, "Barrier")
    # So that one is last beyond doubt.
    rng.choice(ranks).work(20_000_000)


def covering(stretches, time):
    return next((each for each in stretches if each[0] <= time < each[1]), None)


def earlier_waiting(ranks, rank, wait):
    """The peer's waits before this one began, latest first; and by how much they outweigh the rank's own."""
    start, peer = wait[0], wait[4]
    own, theirs = ([each for each in ranks[one].waits if each[0] < start] for one in (rank, peer))
    in_step = [each[1] for each in own if each[4] == peer] + [each[1] for each in theirs if each[4] == rank]
    in_step += [a[1] for a in own for b in theirs if (a[1], a[4]) == (b[1], b[4])]
    since = max(in_step, default=0)
    own_time, their_time = (
        sum(min(b, start) - a for a, b, *_ in waits if b > since) for waits in (own, theirs)
    )
    return theirs[::-1], their_time - own_time


def stand_ins_for(ranks, rank, wait):
    """Lays the peer's work during the wait beside its earlier waits, both from their ends backwards."""
    theirs, lag = earlier_waiting(ranks, rank, wait)
    waits = ranks[wait[4]].waits
    times = sorted({*wait[:2], *(time for each in waits for time in each[:2] if wait[0] < time < wait[1])})
    work = [[a, b] for a, b in zip(times, times[1:]) if not covering(waits, a)]
    for each in theirs:
        end = min(each[1], wait[0])
        while work and lag > 0 and end > each[0]:
            length = min(lag, end - each[0], work[-1][1] - work[-1][0])
            yield work[-1][1] - length, work[-1][1], each, end - work[-1][1]
            lag, end, work[-1][1] = lag - length, end - length, work[-1][1] - length
            work = [stretch for stretch in work if stretch[0] < stretch[1]]


def follow(ranks, rank, wait, start, end, seen, first_working):
    """Yields (rank, start, end) for the work that causes a stretch of a wait. See docs/explain-jobs.md."""
    peer, seen = wait[4], {*seen, rank}
    stand_ins = list(stand_ins_for(ranks, rank, wait))
    cuts = {time for each in ranks[peer].waits + stand_ins for time in each[:2] if start < time < end}
    times = sorted({start, end, *cuts})
    for a, b in zip(times, times[1:]):
        next_wait, shift, first = covering(ranks[peer].waits, a), 0, first_working
        if not next_wait:
            first = first or (peer, 0)
            next_wait, shift = (covering(stand_ins, a) or (None, 0))[-2:]
        if peer in seen:
            yield first[0], a + first[1], b + first[1]
        elif next_wait:
            yield from follow(
                ranks, peer, next_wait, a + shift, b + shift, seen, first and (first[0], first[1] - shift)
            )
        else:
            yield peer, a, b


def charge(ranks):
    waits, causes = Counter(), Counter()
    for rank in ranks:
        for wait in rank.waits:
            for cause, start, end in follow(ranks, rank.number, wait, *wait[:2], (), None):
                waits[(*wait[2:4], rank.number, cause)] += end - start
                for a, b, *doing in ranks[cause].doing:
                    if min(b, end) > max(a, start):
                        causes[(*wait[2:4], cause, *doing)] += min(b, end) - max(a, start)
    return waits, causes


def listed(times, *keys, value="time"):
    return [{**dict(zip(keys, key)), value: time} for key, time in times.items()]


def main():
    ranks = [Rank(number) for number in range(rng.randrange(3, 8))]
    play(ranks)
    job = SyntheticJob(Path(sys.argv[1]), Path(sys.argv[2]), len(ranks))
    for rank in ranks:
        host = rank.number // 2 if "skewed" in sys.argv[4:] else 0
        skew = (0, 1, -1, 2)[host]
        job.add_rank(
            rank.number,
            job.encode(rank.events),
            rank.now.time,
            Host(f"node{host}", skew * 50_000_000, skew * 3e-4),
        )
    waits, causes = charge(ranks)
    spans = [rank.events[-1][1] - FIRST_TICK for rank in ranks]
    useful = [span - rank.in_mpi for span, rank in zip(spans, ranks)]
    expected = {
        "waits": listed(waits, "kind", "name", "rank", "cause_rank"),
        "causes": listed(causes, "kind", "name", "cause_rank", "cause_kind", "cause"),
        "parts": listed(
            max((rank.now for rank in ranks), key=lambda each: each.time).path, "kind", "name", "rank"
        ),
        "pairs": listed(sent, "source", "destination", value="bytes"),
        "load_balance": sum(useful) / len(ranks) / max(useful),
        "communication_efficiency": max(useful) / max(spans),
    }
    json.dump(expected, sys.stdout)


main()
