#include "utils/sinks/events/packet_files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/disk_space.h"
#include "utils/record/process.h"
#include "utils/record/session.h"

/* Files double, so that a thread with few events takes little disk and a busy one few files. */
#define SMALL_FILE (16u << 10)
/* A thread gets its first in two parts, since a single block is all that many threads need. */
#define FIRST_FILE (4u << 10)
#define NAME_SIZE 48

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static uint64_t ring_bytes(void)
{
	return (uint64_t)session->ring_kib << 10;
}

static void unmap_ring_file(struct ring_file *file)
{
	void *mapping = file->mapping;

	file->mapping = NULL;
	if (mapping)
		munmap(mapping, ring_bytes() / FILES_IN_RING);
}

static void leave_file(struct stream *stream)
{
	struct packet_header *packet = stream->packet;

	/* First, since another thread may fork here and the child close the file again. */
	stream->packet = NULL;
	stream->next = stream->end = NULL;
	if (!packet)
		return;
	stream->last_ticks = packet->last_ticks;
	if (stream->file_size == ring_bytes() / FILES_IN_RING) {
		struct ring_file *kept = &stream->ring_files[packet->sequence % FILES_IN_RING];

		unmap_ring_file(kept);
		*kept = (struct ring_file){ stream->file, packet->sequence };
	} else {
		munmap(stream->file, stream->file_size);
	}
}

void packet_file_close(struct stream *stream)
{
	leave_file(stream);
	for (size_t i = 0; i < FILES_IN_RING; i++)
		unmap_ring_file(&stream->ring_files[i]);
}

/* CTF readers pass over hidden files, so a file has a dot before its name until it has a header. */
static void hidden_name(char name[NAME_SIZE], uint64_t series, uint64_t sequence)
{
	snprintf(name, NAME_SIZE, ".%llu-%llu", (unsigned long long)series,
		 (unsigned long long)sequence);
}

/* Makes the file if there is none. */
static void *map_file(int directory, const char *name, size_t size)
{
	int file = openat(directory, name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (file < 0)
		return NULL;

	void *mapping = disk_reserve(file, 0, size)
				? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
				: MAP_FAILED;

	close(file);
	if (mapping == MAP_FAILED)
		return NULL;
	/* The kernel's work is for each page, so it is least with large pages that come in one
	 * call. Older kernels refuse either. */
	madvise(mapping, size, MADV_HUGEPAGE);
	madvise(mapping, size, MADV_POPULATE_WRITE);
	return mapping;
}

/* Writes the header and makes the file visible, or else removes it. `packet` may be NULL. */
static bool publish(int directory, const char *hidden, struct packet_header *packet,
		    const struct packet_header *header)
{
	int error = errno;

	if (packet) {
		*packet = *header;
		if (!renameat(directory, hidden, directory, hidden + 1))
			return true;
		error = errno;
		munmap(packet, header->packet_bits / CHAR_BIT);
	}
	unlinkat(directory, hidden, 0);
	errno = error;
	return false;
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

/* Takes a file that iprof has prepared, if one is ready, and asks for the next. It never waits. */
static void take_spare_file(int directory, const char *hidden, size_t size)
{
	char spare[NAME_SIZE];

	for (unsigned i = 0; size == LARGEST_PACKET_FILE && i < MAX_SPARE_FILES; i++) {
		snprintf(spare, sizeof(spare), SPARE_FILE_NAME, i);
		if (!renameat(directory, spare, directory, hidden))
			break;
	}
	if (2 * size < LARGEST_PACKET_FILE)
		return;
	__atomic_fetch_add(&session->spare_files_wanted, 1, __ATOMIC_RELEASE);
	syscall(SYS_futex, &session->spare_files_wanted, FUTEX_WAKE, 1, NULL, NULL, 0);
}

/* The file that is being written stays, whatever its size. A dropped one of the right size becomes
 * the next, which is far cheaper than getting new blocks. Returns its mapping if it still has one.
 */
static void *make_room_in_ring(struct stream *stream, int directory, const char *hidden,
			       size_t size)
{
	struct ring_file *reused = NULL;
	char old[NAME_SIZE];
	struct stat status;

	while (stream->kept_bytes + size > ring_bytes() &&
	       stream->oldest_packet + 1 < stream->packets) {
		uint64_t sequence = stream->oldest_packet++;
		struct ring_file *kept = &stream->ring_files[sequence % FILES_IN_RING];

		hidden_name(old, stream->series, sequence);
		__atomic_fetch_add(&session->dropped_packets, 1, __ATOMIC_RELAXED);
		if (fstatat(directory, old + 1, &status, 0))
			continue;

		bool fits = (size_t)status.st_size == size;

		if (fits ? renameat(directory, old + 1, directory, hidden)
			 : unlinkat(directory, old + 1, 0))
			continue;
		stream->kept_bytes -= (uint64_t)status.st_size;
		if (fits)
			reused = kept->sequence == sequence && size == ring_bytes() / FILES_IN_RING
					 ? kept
					 : NULL;
	}
	return reused ? __atomic_exchange_n(&reused->mapping, NULL, __ATOMIC_RELAXED) : NULL;
}

static size_t next_size(const struct stream *stream, size_t needed)
{
	/* After a failure there may be room for a small one only. */
	size_t size = stream->packet && !stream->error ? stream->file_size * 2 : SMALL_FILE;

	if (size > LARGEST_PACKET_FILE)
		size = LARGEST_PACKET_FILE;
	if (!stream->packet)
		size = FIRST_FILE;
	else if (size == 2ul * FIRST_FILE)
		size = SMALL_FILE - FIRST_FILE;
	if (ring_bytes() && size > ring_bytes() / FILES_IN_RING)
		size = ring_bytes() / FILES_IN_RING;
	/* Under a lower `ulimit -f` a busy thread would need a file for every few calls. */
	if (size > disk_largest_file() || SMALL_FILE > disk_largest_file())
		size = SMALL_FILE;
	while (size < sizeof(struct packet_header) + needed)
		size *= 2;
	return size;
}

static struct packet_header header_for(const struct stream *stream, size_t size)
{
	/* An exit's time is read before its packet is made, so this starts where the last ended. */
	uint64_t last_ticks = stream->packet ? stream->packet->last_ticks : stream->last_ticks;
	uint64_t ticks = last_ticks ? last_ticks : session->start.ticks;

	return (struct packet_header){
		.magic = CTF_MAGIC,
		.stream = (uint32_t)stream->series,
		.thread = (uint32_t)stream->id,
		.first_ticks = ticks,
		.last_ticks = ticks,
		.content_bits = sizeof(struct packet_header) * CHAR_BIT,
		.packet_bits = size * CHAR_BIT,
		.sequence = stream->packets,
		.vpid = process_id(),
		.vtid = (uint32_t)syscall(SYS_gettid),
	};
}

/* Sets the stream's error. */
static struct packet_header *make_file(struct stream *stream, size_t size)
{
	struct packet_header header = header_for(stream, size);
	struct packet_header *packet = NULL;
	int directory = open_trace_directory();
	char hidden[NAME_SIZE];

	if (directory < 0) {
		stream->error = errno;
		return NULL;
	}
	hidden_name(hidden, stream->series, stream->packets);
	if (ring_bytes())
		packet = make_room_in_ring(stream, directory, hidden, size);
	else
		take_spare_file(directory, hidden, size);
	if (!packet)
		packet = map_file(directory, hidden, size);
	stream->error = publish(directory, hidden, packet, &header) ? 0 : errno;
	close(directory);
	return stream->error ? NULL : packet;
}

bool packet_file_start(struct stream *stream, size_t needed)
{
	if (!retry_begin(&stream->retry))
		return false;

	int saved_errno = errno;
	size_t size = next_size(stream, needed);
	int cancel_state;

	if (!stream->series)
		stream->series = stream->has_left_series ? __atomic_add_fetch(&session->streams, 1,
									      __ATOMIC_RELAXED)
							 : stream->id;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	struct packet_header *packet = make_file(stream, size);

	/* A smaller file may be tried at once. */
	retry_end(&stream->retry, size > next_size(stream, needed) ? 0 : stream->error);
	if (packet) {
		leave_file(stream);
		stream->file = packet;
		stream->file_size = size;
		__atomic_store_n(&stream->packet, packet, __ATOMIC_RELEASE);
		stream->packets++;
		stream->kept_bytes += size;
		stream->vtid = packet->vtid;
		stream->next = (char *)(packet + 1);
		stream->end = (char *)packet + size;
		__atomic_fetch_add(&session->packets, 1, __ATOMIC_RELAXED);
	}
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return packet;
}
