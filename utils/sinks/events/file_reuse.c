#include "utils/sinks/events/file_reuse.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/forks.h"
#include "utils/record/session.h"

/* They stay mapped, and so count as the application's memory. */
#define MAX_LEFTOVERS 1024
#define MAX_LEFTOVER_BYTES (16u << 20)

struct leftover {
	uint64_t series;
	void *file;
	size_t size;
	struct packet_header *last_packet;
};

static struct leftover leftovers[MAX_LEFTOVERS];
static size_t leftover_count;
static size_t leftover_bytes;

bool file_reuse_offer(struct stream *ended)
{
	/* A ring belongs to one thread, and drops whole files. */
	if (!ended->packet || session->ring_kib || leftover_count == MAX_LEFTOVERS ||
	    leftover_bytes + ended->file_size > MAX_LEFTOVER_BYTES)
		return false;
	leftovers[leftover_count++] =
		(struct leftover){ ended->series, ended->file, ended->file_size, ended->packet };
	leftover_bytes += ended->file_size;
	ended->has_left_series = true;
	ended->packet = NULL;
	ended->next = ended->end = NULL;
	ended->series = ended->packets = 0;
	return true;
}

void file_reuse_take(struct stream *stream)
{
	if (!leftover_count || stream->series)
		return;

	const struct leftover *leftover = &leftovers[--leftover_count];

	leftover_bytes -= leftover->size;
	stream->series = leftover->series;
	stream->packets = leftover->last_packet->sequence + 1;
	stream->file = leftover->file;
	stream->file_size = leftover->size;
	stream->packet = leftover->last_packet;
}

bool file_reuse_start_packet(struct stream *stream, size_t needed)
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
	/* Until this store the new header is only padding, so the file is always valid. */
	__atomic_store_n(&last->packet_bits, used * CHAR_BIT, __ATOMIC_RELEASE);
	stream->packet = packet;
	stream->next = (char *)(packet + 1);
	stream->end = (char *)packet + room;
	__atomic_fetch_add(&session->packets, 1, __ATOMIC_RELAXED);
	return true;
}

static void reset_in_child(void)
{
	for (; leftover_count; leftover_count--)
		munmap(leftovers[leftover_count - 1].file, leftovers[leftover_count - 1].size);
	leftover_bytes = 0;
}
RESET_AFTER_FORK(reset_in_child);
