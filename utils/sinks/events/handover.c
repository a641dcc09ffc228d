#include "utils/sinks/events/handover.h"

#include <limits.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/forks.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"

/* Spare files stay mapped, and so count as the application's memory. */
#define MAX_SPARES 1024
#define MAX_SPARE_BYTES (16u << 20)

struct spare {
	uint64_t file_stream;
	void *file;
	size_t size;
	struct packet_header *last_packet;
};

static struct spare spares[MAX_SPARES];
static size_t spare_count;
static size_t spare_bytes;

static void hand_over(struct stream *ended)
{
	/* A ring belongs to one thread, and drops whole files. */
	if (!ended->packet || session->ring_kib || spare_count == MAX_SPARES ||
	    spare_bytes + ended->packet_size > MAX_SPARE_BYTES) {
		stream_close_packet(ended);
		return;
	}
	spares[spare_count++] = (struct spare){ ended->file_stream, ended->file, ended->packet_size,
						ended->packet };
	spare_bytes += ended->packet_size;
	ended->has_handed_over = true;
	ended->packet = NULL;
	ended->next = ended->end = NULL;
	ended->file_stream = ended->packets = 0;
}

/* A thread takes over before it reads the time for an event: time must not go back in a file. */
static void take_over(struct stream *stream)
{
	if (!spare_count || stream->file_stream)
		return;

	const struct spare *spare = &spares[--spare_count];

	spare_bytes -= spare->size;
	stream->file_stream = spare->file_stream;
	stream->packets = spare->last_packet->sequence + 1;
	stream->file = spare->file;
	stream->packet_size = spare->size;
	stream->packet = spare->last_packet;
}

static void leave_to_parent(struct stream *stream)
{
	fork_abandon(stream->scratch);
	stream->scratch = NULL;
	stream_close_packet(stream);
}

void streams_prepare(void)
{
	static const struct stream_hooks hooks = { sizeof(struct stream), take_over, hand_over,
						   leave_to_parent };

	if (session_keeps_events)
		__atomic_store_n(&thread_stream_hooks, &hooks, __ATOMIC_RELAXED);
}

bool stream_continue_file(struct stream *stream, size_t needed)
{
	struct packet_header *last = stream->packet;

	if (!last || stream->next)
		return false;

	size_t used = (last->content_bits / CHAR_BIT + PACKET_ALIGNMENT - 1) & -PACKET_ALIGNMENT;
	size_t room = last->packet_bits / CHAR_BIT - used;

	/* One try only: if this event is lost, no later one may seem to follow without a gap. */
	if (room < sizeof(*last) + needed) {
		stream->next = stream->end = (char *)last;
		return false;
	}

	struct packet_header *packet = (struct packet_header *)((char *)last + used);

	*packet = *last;
	packet->thread = (uint32_t)stream->id;
	packet->first_ticks = last->last_ticks;
	packet->content_bits = sizeof(*packet) * CHAR_BIT;
	packet->packet_bits = room * CHAR_BIT;
	packet->sequence = stream->packets++;
	packet->vtid = stream->vtid = (uint32_t)syscall(SYS_gettid);
	/* Until this store the new header is only padding, so the file is valid at every instant.
	 */
	__atomic_store_n(&last->packet_bits, used * CHAR_BIT, __ATOMIC_RELEASE);
	stream->packet = packet;
	stream->next = (char *)(packet + 1);
	stream->end = (char *)packet + room;
	__atomic_fetch_add(&session->packets, 1, __ATOMIC_RELAXED);
	return true;
}

uint32_t stream_id_of_files(struct stream *stream)
{
	if (!stream->file_stream)
		stream->file_stream =
			stream->has_handed_over
				? __atomic_add_fetch(&session->streams, 1, __ATOMIC_RELAXED)
				: stream->id;
	return (uint32_t)stream->file_stream;
}

static void reset_in_child(void)
{
	for (; spare_count; spare_count--)
		munmap(spares[spare_count - 1].file, spares[spare_count - 1].size);
	spare_bytes = 0;
}
RESET_AFTER_FORK(reset_in_child);
