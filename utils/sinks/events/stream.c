#include "utils/sinks/events/stream.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "generated/own_events.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/format/pid_namespace.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/process.h"
#include "utils/record/session.h"
#include "utils/sinks/events/file_reuse.h"
#include "utils/sinks/events/packet_files.h"
#include "utils/sinks/lttng/transport.h"

static void close_stream(struct stream *stream)
{
	packet_file_close(stream);
	free(stream->lttng_buffer);
	stream->lttng_buffer = NULL;
}

static void thread_ends(struct stream *stream)
{
	if (!file_reuse_offer(stream))
		close_stream(stream);
}

static void leave_to_parent(struct stream *stream)
{
	fork_abandon(stream->lttng_buffer);
	packet_file_close(stream);
}

void streams_prepare(void)
{
	static const struct stream_hooks hooks = { sizeof(struct stream), file_reuse_take,
						   thread_ends, leave_to_parent };

	if (session_keeps_events)
		__atomic_store_n(&thread_stream_hooks, &hooks, __ATOMIC_RELAXED);
}

struct stream *stream_find(void)
{
	if (!thread_counters.record) {
		tracer_lock();
		thread_record();
		tracer_unlock();
	}

	struct stream *stream = thread_counters.stream;

	if (stream && !stream->writing)
		return stream;
	if (stream)
		loss_count(LOSS_NESTED_EVENT, 0);
	else
		counter_file_count_loss();
	return NULL;
}

static uint64_t new_stream_id(void)
{
	uint64_t id = __atomic_add_fetch(&session->streams, 1, __ATOMIC_RELAXED);

	if (session->transport == TRANSPORT_LTTNG && process_id() != (uint32_t)getpid())
		id |= (uint64_t)process_id() << STREAM_PID_SHIFT;
	return id;
}

/* Once an event is lost so are all until there is a packet again, which starts by saying so.
 * Otherwise an entry could be paired with the exit of a later call. */
static bool start_packet_or_gap(struct stream *stream, size_t needed)
{
	const uint16_t gap = EVENT_GAP;
	bool follows_gap = stream->error;
	bool started = false;

	/* The second try is for a smaller packet. */
	for (int try = 0; try < 2 && !started; try++)
		started = packet_file_start(stream, needed + (follows_gap ? EVENT_HEADER_SIZE : 0));
	if (!started) {
		stream->end = stream->next;
	} else if (follows_gap) {
		memcpy(stream->next, &gap, sizeof(gap));
		stream_commit(stream->next + EVENT_HEADER_SIZE, 0);
		stream->writing = true;
	}
	return started;
}

/* LTTng gets each event from one buffer, which is never advanced. */
static bool grow_lttng_buffer(struct stream *stream, size_t needed)
{
	close_stream(stream);
	stream->vtid = (uint32_t)syscall(SYS_gettid);
	stream->lttng_buffer = stream->next = lttng ? malloc(2 * needed) : NULL;
	stream->end = stream->next ? stream->next + 2 * needed : NULL;
	return stream->next;
}

/* Signals are blocked: a handler that jumped out of here would leave the stream half changed. */
bool stream_make_room(struct stream *stream, size_t needed)
{
	sigset_t all;
	sigset_t before;

	sigfillset(&all);
	/* These cannot wait, and a sandbox may answer our system calls through SIGSYS. */
	sigdelset(&all, SIGSEGV);
	sigdelset(&all, SIGBUS);
	sigdelset(&all, SIGSYS);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	if (!stream->id)
		stream->id = new_stream_id();

	bool uses_lttng = session->transport == TRANSPORT_LTTNG;
	bool has_room = uses_lttng ? grow_lttng_buffer(stream, needed)
				   : file_reuse_start_packet(stream, needed) ||
					     start_packet_or_gap(stream, needed);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (has_room)
		return true;
	stream->writing = false;
	if (uses_lttng)
		loss_count(lttng ? LOSS_MEMORY : LOSS_LTTNG_ADD_ON, 0);
	else
		loss_count(LOSS_TRACE_FILE, stream->error);
	return false;
}

void stream_send_to_lttng(struct stream *stream, uint64_t ticks)
{
	int saved_errno = errno;
	uint16_t id;

	memcpy(&id, stream->next, sizeof(id));
	lttng_emit(&(struct lttng_record){ session->start.ns, stream->id, ticks, id,
					   stream->next + EVENT_HEADER_SIZE });
	__atomic_store_n(&stream->writing, false, __ATOMIC_RELEASE);
	errno = saved_errno;
}
