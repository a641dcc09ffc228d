#include "utils/sinks/events/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "generated/own_events.h"
#include "utils/base/disk_space.h"
#include "utils/base/lock.h"
#include "utils/format/pid_namespace.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/process.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"
#include "utils/sinks/events/handover.h"
#include "utils/sinks/events/lttng.h"

/* Packets double, so that a thread with few events takes little disk and a busy one few files. */
#define FIRST_PACKET (16u << 10)
/* A thread gets those in two parts, since a single block is all that many threads need. */
#define OPENING_PACKET (4u << 10)
#define LARGEST_PACKET (8u << 20)

/* A ring drops a packet at a time, so it has this many. */
#define PACKETS_IN_RING 4

/* More than the numbers of any of the tracer's own events take. */
#define NUMBERS_SIZE 192
#define NAME_SIZE 48

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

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

void stream_close_packet(struct stream *stream)
{
	struct packet_header *packet = stream->packet;

	/* First, since another thread may fork here and the child close the packet again. */
	stream->packet = NULL;
	if (packet) {
		stream->last_ticks = packet->last_ticks;
		munmap(stream->file, stream->packet_size);
	}
	if (stream->scratch)
		free(stream->scratch);
	stream->scratch = stream->next = stream->end = NULL;
}

static void *map_reserved(int file, size_t size)
{
	if (!disk_reserve(file, 0, size))
		return NULL;

	void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

	if (mapping == MAP_FAILED)
		return NULL;
	/* One call is cheaper than a fault for each page. Older kernels refuse, and fault. */
	madvise(mapping, size, MADV_POPULATE_WRITE);
	return mapping;
}

static void name_packet(char name[NAME_SIZE], uint64_t stream, uint64_t sequence)
{
	snprintf(name, NAME_SIZE, ".%llu-%llu", (unsigned long long)stream,
		 (unsigned long long)sequence);
}

/* CTF readers pass over hidden files, so a packet gets its name only once its header is whole. */
static struct packet_header *create_packet(int directory, const struct packet_header *header)
{
	char hidden[NAME_SIZE];

	name_packet(hidden, header->stream, header->sequence);

	int file = openat(directory, hidden, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (file < 0)
		return NULL;

	struct packet_header *packet = map_reserved(file, header->packet_bits / CHAR_BIT);

	close(file);
	if (packet) {
		*packet = *header;
		if (!renameat(directory, hidden, directory, hidden + 1))
			return packet;
		munmap(packet, header->packet_bits / CHAR_BIT);
	}
	unlinkat(directory, hidden, 0);
	return NULL;
}

static int open_trace_directory(void)
{
	int run = open(session_directory(), O_PATH | O_DIRECTORY | O_CLOEXEC);
	int trace =
		run < 0 ? -1 : openat(run, RUN_TRACE_DIRECTORY, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (run >= 0)
		close(run);
	return trace;
}

static uint64_t ring_bytes(void)
{
	return (uint64_t)session->ring_kib << 10;
}

/* The packet that is being written stays, whatever its size. One that fits becomes the next one's
 * file, which is far cheaper than freeing its blocks and getting others. */
static void make_room_in_ring(struct stream *stream, int directory, size_t size)
{
	char old[NAME_SIZE];
	char next[NAME_SIZE];
	struct stat status;

	name_packet(next, stream->id, stream->packets);
	while (stream->kept_bytes + size > ring_bytes() &&
	       stream->oldest_packet + 1 < stream->packets) {
		name_packet(old, stream->id, stream->oldest_packet++);
		__atomic_fetch_add(&session->dropped_packets, 1, __ATOMIC_RELAXED);
		if (fstatat(directory, old + 1, &status, 0))
			continue;
		if ((size_t)status.st_size == size ? !renameat(directory, old + 1, directory, next)
						   : !unlinkat(directory, old + 1, 0))
			stream->kept_bytes -= (uint64_t)status.st_size;
	}
}

static size_t next_packet_size(const struct stream *stream, size_t needed)
{
	/* After a failure there may be room for a small one only. */
	size_t size = stream->packet && !stream->error ? stream->packet_size * 2 : FIRST_PACKET;

	if (size > LARGEST_PACKET)
		size = LARGEST_PACKET;
	if (!stream->packet)
		size = OPENING_PACKET;
	else if (size == 2ul * OPENING_PACKET)
		size = FIRST_PACKET - OPENING_PACKET;
	if (ring_bytes() && size > ring_bytes() / PACKETS_IN_RING)
		size = ring_bytes() / PACKETS_IN_RING;
	/* Under a lower `ulimit -f` a busy thread would need a file for every few calls. */
	if (size > disk_largest_file() || FIRST_PACKET > disk_largest_file())
		size = FIRST_PACKET;
	while (size < sizeof(struct packet_header) + needed)
		size *= 2;
	return size;
}

static bool start_packet(struct stream *stream, size_t needed)
{
	if (!retry_begin(&stream->retry))
		return false;

	size_t size = next_packet_size(stream, needed);
	/* An exit's time is read before its packet is made,
	 * so this starts where the last one ended. */
	uint64_t first_ticks = stream->packet ? stream->packet->last_ticks : stream->last_ticks;
	struct packet_header header = {
		.magic = CTF_MAGIC,
		.stream = stream_id_of_files(stream),
		.thread = (uint32_t)stream->id,
		.first_ticks = first_ticks ? first_ticks : session->start.ticks,
		.content_bits = sizeof(header) * CHAR_BIT,
		.packet_bits = size * CHAR_BIT,
		.sequence = stream->packets,
		.vpid = process_id(),
		.vtid = (uint32_t)syscall(SYS_gettid),
	};
	int saved_errno = errno;
	int cancel_state;

	header.last_ticks = header.first_ticks;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	int directory = open_trace_directory();

	if (ring_bytes() && directory >= 0)
		make_room_in_ring(stream, directory, size);

	struct packet_header *packet = directory < 0 ? NULL : create_packet(directory, &header);

	stream->error = packet ? 0 : errno;
	retry_end(&stream->retry, size > next_packet_size(stream, needed) ? 0 : stream->error);
	if (directory >= 0)
		close(directory);
	if (packet) {
		stream_close_packet(stream);
		stream->file = packet;
		stream->packet_size = size;
		__atomic_store_n(&stream->packet, packet, __ATOMIC_RELEASE);
		stream->packets++;
		stream->kept_bytes += size;
		stream->vtid = header.vtid;
		stream->next = (char *)(packet + 1);
		stream->end = (char *)packet + size;
		__atomic_fetch_add(&session->packets, 1, __ATOMIC_RELAXED);
	}
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return packet;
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
		started = start_packet(stream, needed + (follows_gap ? EVENT_HEADER_SIZE : 0));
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
static bool make_room(struct stream *stream, size_t needed)
{
	if (session->transport != TRANSPORT_LTTNG)
		return start_packet_or_gap(stream, needed);
	stream_close_packet(stream);
	stream->vtid = (uint32_t)syscall(SYS_gettid);
	stream->scratch = stream->next = lttng ? malloc(2 * needed) : NULL;
	stream->end = stream->next ? stream->next + 2 * needed : NULL;
	return stream->next;
}

/* A handler that jumped out of here would leave the stream half changed. */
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

	bool has_room = stream_continue_file(stream, needed) || make_room(stream, needed);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (has_room)
		return true;
	stream->writing = false;
	if (session->transport == TRANSPORT_LTTNG)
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

char *stream_begin_with_texts(uint16_t id, const char *const *texts)
{
	size_t size = NUMBERS_SIZE;

	for (const char *const *text = texts; *text; text++)
		size += strlen(*text) + 1;

	char *at = stream_begin(id, size);

	for (; at && *texts; texts++)
		at = stpcpy(at, *texts) + 1;
	return at;
}
