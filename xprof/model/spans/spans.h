/*
 * What happened in a run, as reports see it: calls, commands, ranges and so on. Events are paired
 * and decoded here, once, for any number of consumers.
 *
 * Order. A span is given when the trace has all of it, and the trace is read in time order over all
 * threads. So calls, ranges and regions come in the order of their ends, the inner before the
 * outer, and a consumer that asks for openings also gets each at its start. A command comes when
 * the tracer learnt its times: after the opening of its call, but in no order of the device's. What
 * is still open comes after the last event, and then the threads. LTTng stamps events a little
 * after their own times, so there the order is exact only within a thread. A range that never ends
 * has only its opening, and an exit whose entry is missing gives no call.
 *
 * Memory grows with the threads and with what is open at once, and not with the length of the
 * trace.
 */
#pragma once

#include "xprof/model/spans/arguments.h"
#include "xprof/store/run/roles.h"

/* Calls nest only through callbacks and layers. Past this depth the outermost is forgotten. */
#define MAX_OPEN_CALLS 1024

enum span_kind {
	SPAN_CALL,
	SPAN_SUBMISSION, /* a call gave a device work, for which a command should follow */
	SPAN_WITHDRAWAL, /* none will follow after all */
	SPAN_TRAFFIC,	 /* a call moved, allocated or mapped bytes */
	SPAN_COMMAND,
	SPAN_EXCLUDED_COMMAND, /* one that the filters of a replay leave out */
	SPAN_SEND,	       /* over the call that posted it */
	SPAN_RECEIVE,	       /* over the call that completed it */
	SPAN_CANCELLED_SEND,
	SPAN_POST,	 /* a call posted a receive that a later one completes */
	SPAN_COLLECTIVE, /* over the call that posted it */
	SPAN_COMPLETION, /* a call completed an earlier one's send or collective */
	SPAN_RANGE,
	SPAN_RANGE_PATH, /* defines a path that later commands refer to */
	SPAN_MARK,
	SPAN_VALUE,	 /* one that the program printed */
	SPAN_OPERATION,	 /* a library published its beginning and its end */
	SPAN_NOTICE,	 /* anything else that a library published */
	SPAN_TRACEPOINT, /* the program's own, through LTTng */
	SPAN_RECORDING,	 /* a region in which a process had the toggle on */
	SPAN_SAMPLE,	 /* of the CPU */
	SPAN_THREAD,
	SPAN_ALLOCATION, /* of device memory, from the start of its call to the end of the free */
	SPAN_BUILD,	 /* over a call that made a program or a kernel object */
	SPAN_DATA,	 /* what a transfer moved, at the start of the call that submitted it */
	SPAN_HASH,	 /* over some of the time that --hash-transfers took */
	SPAN_READING,	 /* of --sample, over the time that it stands for */
	SPAN_READINGS_PAUSE, /* a time after one in which that sensor has none */
	SPAN_EVENT,	     /* every event as it is stored, before the spans that it gives */
};

#define SPAN_BIT(kind) (1u << (kind))
#define READING_SPANS (SPAN_BIT(SPAN_READING) | SPAN_BIT(SPAN_READINGS_PAUSE))
#define MESSAGE_SPANS (SPAN_BIT(SPAN_SEND) | SPAN_BIT(SPAN_RECEIVE) | SPAN_BIT(SPAN_CANCELLED_SEND))
#define COMMUNICATION_SPANS                                                \
	(MESSAGE_SPANS | SPAN_BIT(SPAN_POST) | SPAN_BIT(SPAN_COLLECTIVE) | \
	 SPAN_BIT(SPAN_COMPLETION))

enum span_state {
	SPAN_WHOLE,
	SPAN_OPENING,	 /* it will be given again with its end; `end` is its start for now */
	SPAN_NO_OPENING, /* a range or an operation that began before the trace, as in a ring */
	SPAN_END_LOST,	 /* a call whose exit is missing; it had ended by `end` */
	SPAN_UNFINISHED, /* a call or a region that was open when its thread or the trace ended */
};

/* What the tracer kept one record for: a thread, or several that ran in turn. */
struct span_thread {
	size_t number; /* from 0, for span_state_of() */
	uint64_t stream;
	uint32_t pid;
	uint32_t tid;	/* of the latest */
	uint32_t count; /* so far */
};

/* The ranges that were open at a submission, innermost first. */
struct range_path {
	size_t number; /* from 0, for span_state_of() */
	const struct range_path *outer;
};

struct span_call {
	const struct event_type *function; /* its entry's type */
	bool failed;
	bool is_nested;		    /* in another call of its thread; only of a whole call */
	unsigned char *known_roles; /* span_role()'s cache */
};

/* A command's thread is the one that submitted it. */
struct span_command {
	uint64_t call_start; /* with that thread, this identifies the call: see span_call_id() */
	enum command_kind kind;
	const char *device_name;
	uint64_t device, subdevice, queue;
	uint64_t duration_ns; /* by the device's own clock, and so exact where `end` is rounded */
	uint64_t busy_ns;     /* the part that no earlier command of the device overlapped */
	const struct launch_shape *shape; /* or NULL */
	const struct range_path *ranges;  /* or NULL */
	/* When the tracer learnt its times, and on which thread. */
	uint64_t learnt;
	const struct span_thread *learnt_by;
	enum host_memory host_memory;
};

/* Its thread, name and stack are those of the call that allocated. */
struct span_allocation {
	uint64_t address; /* or its handle */
	const char *device_name;
	uint64_t device, subdevice;
	uint64_t held;	   /* by the process on that device, after the opening or the end */
	uint64_t call_end; /* of the call that allocated */
	bool is_earlier;   /* than the recording, which found it at its start */
	/* Of a whole one. If no call freed it, it went with its context. */
	bool is_freed;
	uint64_t free_start;
	const struct span_thread *free_thread;
};

/* Its name is the kernel's, or else the function's. */
struct span_build {
	enum build_product product;
	uint64_t hash; /* of the source, the options and what it was built for */
};

/* A download's comes once it is done, and so before that of any upload of its data. */
struct span_data {
	uint64_t host;	      /* the address of its first byte there */
	uint64_t hash;	      /* 0 if the data could not be read */
	uint64_t device_hash; /* of what the device held right before an upload; 0 if not read */
	bool is_uniform;      /* such as all zeros */
	/* The place on the device. Without an object, the offset is an address. */
	uint64_t object, offset, length, layout;
};

/* Both ends of a message have the same. A communicator or a number of 0 is not known. */
struct span_message {
	uint64_t communicator;
	uint64_t number;
	int32_t source, destination, tag;
};

/* Who needs whom, as it is stored. docs/messages.md explains each. */
enum collective_pattern {
	COLLECTIVE_BARRIER,
	COLLECTIVE_ALL_TO_ALL,
	COLLECTIVE_ONE_TO_ALL,
	COLLECTIVE_ALL_TO_ONE,
	COLLECTIVE_PREFIX,
	COLLECTIVE_NEIGHBOURS,
	COLLECTIVE_OTHER,
};

/* All members have the same communicator and number. Either is 0 if it is not known. */
struct span_collective {
	uint64_t communicator;
	uint64_t number;
	enum collective_pattern pattern;
	int32_t rank, root;
	uint32_t place, members;
};

/* Also of a mark and of a path. A range's thread is the one that started it. */
struct span_range {
	const char *domain; /* "" for none; the name starts with it */
	bool nests;
	const struct range_path *path; /* the one that is defined, which ends in this range */
	bool is_of_other_thread;       /* than the one that submits */
};

struct span_value {
	bool is_number;
	double number;
};

/* Readings are in order among the events only for a consumer of those; else they come last. */
struct span_reading {
	const struct sensor *sensor;
	size_t number;	  /* the sensor's, for span_state_of() */
	double value;	  /* a level at the end, or the rate in a second; 0 in a pause */
	uint64_t amount;  /* see sensor_amount() */
	uint64_t so_far;  /* the sum of the amounts, with this one */
	uint32_t repeats; /* if not 0, it stands for that many that equal the one before */
};

/* It and all that it points to last only for the visit, but for threads, paths and types. */
struct span {
	enum span_kind kind;
	enum span_state state;
	uint64_t start, end;		  /* in ticks of the trace's clock */
	const struct span_thread *thread; /* NULL for samples, readings, tracepoints and events */
	uint32_t pid, tid;
	const char *backend; /* or the stream that a library published it on; "" for none */
	const char *name;    /* as it is stored */
	uint64_t stack;	     /* an id in the run's stacks, or 0 */
	/* A call's opening has those of the entry, and the whole call those of the exit. */
	struct arguments arguments;
	union {
		struct span_call call;
		struct span_command command;
		struct span_allocation allocation;
		struct span_build build;
		struct span_data data;
		/* COMMUNICATION_SPANS, which have the name of their call if that is recorded. */
		struct {
			union {
				struct span_message message;
				struct span_collective collective;
				bool is_cancelled; /* of a completion */
			};
			/* Joins a process's posting and completing calls; 0 if they are one. */
			uint64_t operation;
		};
		struct span_range range;
		struct span_value value;
		struct span_reading reading;
		uint64_t sample_ns; /* since the run's start, exactly */
	};
	/* Of traffic, commands and messages. */
	enum direction direction;
	uint64_t bytes;
	/* Of operations and ranges that don't nest: a number for span_state_of() that is the same
	 * at the opening and at the end, and that no other open one has. */
	size_t slot;
};

struct span_consumer {
	unsigned kinds;	   /* SPAN_BIT() of each that it wants */
	unsigned openings; /* likewise */
	/* False if it wants no more. */
	bool (*take)(void *state, const struct span *span);
	void *state;
};

/* From when a graph shows its value. */
static inline uint64_t span_reading_start(const struct span *span)
{
	bool is_instant = span->kind == SPAN_READING && !span->reading.sensor->accumulates;

	return is_instant ? span->end : span->start;
}

/* What the call is for, in the same terms for every API. */
enum role span_role(const struct span *call);

/* Of a range or a mark: without its number, as the counters have it. It may be in `room`. */
const char *span_tally_name(const struct trace *trace, const struct span *span,
			    struct buffer *room);

/* The same for a call and for each command that it submitted, with no memory of the call. It is a
 * hash of the rank, the thread and the call's start, which are the exact key. */
static inline uint64_t span_call_id(const struct trace *trace, const struct span *span)
{
	uint64_t thread = (uint64_t)trace->run->description.rank << 32 ^ span->thread->stream;

	return thread * 0x9e3779b97f4a7c15 +
	       (span->kind == SPAN_CALL ? span->start : span->command.call_start);
}

/* A consumer's own state for each thread, path or slot. Starts as zeros, but for `size`. */
struct span_states {
	size_t size;
	ARRAY(void *) all;
};

void *span_states_extend(struct span_states *states, size_t number);

/* A new one is all zeros. They never move. */
static inline void *span_state_of(struct span_states *states, size_t number)
{
	return number < states->all.count ? states->all.items[number]
					  : span_states_extend(states, number);
}

/* Reads the trace once, until it ends or no consumer wants more. Damage is noted in the run.
 * Returns NULL, or why the trace could not be read at all. */
const char *spans_read(const struct trace *trace, const struct span_consumer *consumers,
		       size_t count);
