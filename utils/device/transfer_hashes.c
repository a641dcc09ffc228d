#include "utils/device/transfer_hashes.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "generated/own_event_writers.h"
#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/backend.h"
#include "utils/record/names.h"

/* Past this many downloads that are not done, the oldest is forgotten. */
#define MAX_WAITING 1024
#define REMEMBERED_PLACES 1024
/* The device is read at the first repeat of an upload, and at each power of this. */
#define READ_FACTOR 8
#define WAIT_LIMIT_NS 1000000000
#define WAIT_STEP_NS 20000

struct waiting {
	TAILQ_ENTRY(waiting) link;
	struct host_transfer transfer;
	struct data_hash hash;
	uint64_t device_hash; /* or 0 */
	bool is_hashed, is_done;
	const void *preparing_thread; /* NULL once the runtime has accepted it */
	struct ended_call call;
	uint64_t stream;
	uint32_t vtid;
};

struct place_history {
	uint64_t key, hash, repeats;
};

/* Under the tracer's lock. */
static TAILQ_HEAD(, waiting) all = TAILQ_HEAD_INITIALIZER(all);
static unsigned count;
static struct place_history histories[REMEMBERED_PLACES];

static bool has_waited_in_vain;
/* Only its address matters. */
static THREAD_LOCAL char this_thread;
static THREAD_LOCAL bool is_timed;

struct device_place device_place_of(uint64_t object, uint64_t offset, const struct extent *extent)
{
	bool has_gaps = extent_length(extent) != extent_bytes(extent);

	return (struct device_place){ object, offset, extent_length(extent),
				      has_gaps ? handle_map_key_of(extent, sizeof(*extent)) : 0 };
}

struct device_place device_place_in_image(uint64_t object, const uint64_t origin[3],
					  const struct extent *extent)
{
	const uint64_t region[] = { origin[0],	   origin[1],	 origin[2],
				    extent->width, extent->rows, extent->layers };

	return (struct device_place){ object, 0, 1, handle_map_key_of(region, sizeof(region)) };
}

/* 0 inside other work that is timed already: a wait before a read collects downloads. */
static uint64_t begin_timing(void)
{
	bool was_timed = is_timed;

	is_timed = true;
	return was_timed ? 0 : session_ticks();
}

static void end_timing(uint64_t start_ticks)
{
	if (!start_ticks)
		return;
	is_timed = false;
	__atomic_fetch_add(&session->hashing_ns, session_ns_since(start_ticks), __ATOMIC_RELAXED);
	event_commit_now(EVENT_BEGIN(hashing, .start_time = start_ticks));
}

static void remove_waiting(struct waiting *waiting)
{
	TAILQ_REMOVE(&all, waiting, link);
	count--;
}

static bool overlap(const struct host_data *a, const struct host_data *b)
{
	return a->start < b->start + extent_length(&b->extent) &&
	       b->start < a->start + extent_length(&a->extent);
}

/* The newest that is still to write into that memory, or NULL. */
static struct waiting *download_into(const struct host_data *host)
{
	struct waiting *found = NULL;
	struct waiting *each;

	TAILQ_FOREACH(each, &all, link)
	if (each->transfer.direction == DIRECTION_D2H && !each->is_done &&
	    overlap(&each->transfer.host, host))
		found = each;
	return found;
}

/* What a download has yet to bring cannot be hashed. But if it is sent on whole, it is the same,
 * and any number of their own says so. A second download would spoil the first one's hash. */
static bool follows_download(struct waiting *added)
{
	static uint64_t stand_ins;
	const struct host_data *host = &added->transfer.host;

	tracer_lock();

	struct waiting *download = download_into(host);

	if (download && added->transfer.direction == DIRECTION_H2D &&
	    !memcmp(&download->transfer.host, host, sizeof(*host))) {
		download->hash.value = download->hash.value ? download->hash.value : ++stand_ins;
		added->hash = download->hash;
	}
	if (download)
		download->is_hashed = true;
	tracer_unlock();
	return download;
}

/* Notes what the place now holds. If an upload gives it that again, returns how many have so far,
 * and otherwise 0. */
static uint64_t count_repeats(const struct waiting *waiting)
{
	const struct device_place *place = &waiting->transfer.place;
	uint64_t key = handle_map_key_of(place, sizeof(*place));
	struct place_history *history = &histories[key / 2 % REMEMBERED_PLACES];
	uint64_t repeats = 0;

	tracer_lock();
	if (history->key != key)
		*history = (struct place_history){ .key = key };
	else if (history->hash == waiting->hash.value &&
		 waiting->transfer.direction == DIRECTION_H2D)
		repeats = ++history->repeats;
	history->hash = waiting->hash.value;
	tracer_unlock();
	return repeats;
}

/* 0 if the device gave nothing. A simulated one may report a copy that it did not make. */
static uint64_t hash_on_device(const struct device_place *place, device_reader *read,
			       const void *context)
{
	static const char unwritten[8] = "\xa5unread";
	static void *volatile abandoned __attribute__((unused));
	char *held = malloc(place->length + sizeof(unwritten));
	uint64_t hash = 0;

	if (!held)
		return 0;
	memcpy(held, unwritten, sizeof(unwritten));

	enum read_result result = read(context, place, held);

	if (result == READ_DONE && memcmp(held, unwritten, sizeof(unwritten)) != 0)
		hash = host_data_hash(&(struct host_data){ (uintptr_t)held,
							   extent_of_bytes(place->length) })
			       .value;
	if (result == READ_ABANDONED)
		abandoned = held;
	else
		free(held);
	return hash;
}

static void hash_upload(struct waiting *upload, device_reader *read, const void *context)
{
	const struct device_place *place = &upload->transfer.place;

	upload->hash = host_data_hash(&upload->transfer.host);

	uint64_t repeats = upload->hash.value ? count_repeats(upload) : 0;

	while (repeats && repeats % READ_FACTOR == 0)
		repeats /= READ_FACTOR;
	if (repeats == 1 && read && !place->layout &&
	    !__atomic_load_n(&has_waited_in_vain, __ATOMIC_RELAXED))
		upload->device_hash = hash_on_device(place, read, context);
}

void transfer_hashes_add(const struct host_transfer *transfer, device_reader *read,
			 const void *context)
{
	bool is_upload = transfer->direction == DIRECTION_H2D;

	if ((!is_upload && transfer->direction != DIRECTION_D2H) || !host_data_prepare())
		return;

	struct waiting *added = malloc(sizeof(*added));

	if (!added)
		return;
	*added = (struct waiting){ .transfer = *transfer,
				   .is_hashed = is_upload,
				   .preparing_thread = &this_thread };
	transfer_hashes_collect();
	if (!follows_download(added) && is_upload) {
		uint64_t start_ticks = begin_timing();

		hash_upload(added, read, context);
		end_timing(start_ticks);
	}
	tracer_lock();
	TAILQ_INSERT_TAIL(&all, added, link);
	if (++count > MAX_WAITING)
		TAILQ_FIRST(&all)->is_hashed = true;
	tracer_unlock();
}

void transfer_hashes_accept(const struct ended_call *call, bool is_done)
{
	const struct stream *stream = thread_counters.stream;
	struct waiting *each;

	tracer_lock();
	TAILQ_FOREACH(each, &all, link)
	{
		if (each->preparing_thread != &this_thread)
			continue;
		each->preparing_thread = NULL;
		each->call = *call;
		each->stream = stream ? stream->id : 0;
		each->vtid = stream ? stream->vtid : 0;
		each->is_done = is_done;
	}
	tracer_unlock();
	transfer_hashes_collect();
}

void transfer_hashes_cancel(void)
{
	tracer_lock();
	for (struct waiting *each = TAILQ_FIRST(&all), *next; each; each = next) {
		next = TAILQ_NEXT(each, link);
		if (each->preparing_thread == &this_thread) {
			remove_waiting(each);
			free(each);
		}
	}
	tracer_unlock();
}

/* A raw call, since libc's sleeps are cancellation points. */
bool transfer_hashes_wait_until(bool (*is_ready)(const void *context), const void *context)
{
	uint64_t limit = clock_monotonic_ns() + WAIT_LIMIT_NS;

	while (!is_ready(context)) {
		if (clock_monotonic_ns() > limit) {
			__atomic_store_n(&has_waited_in_vain, true, __ATOMIC_RELAXED);
			return false;
		}
		syscall(SYS_nanosleep, &(struct timespec){ 0, WAIT_STEP_NS }, NULL);
	}
	return true;
}

void transfer_hashes_note_done(uint64_t submit_ticks, uint64_t bytes)
{
	struct waiting *each;

	TAILQ_FOREACH(each, &all, link)
	if (!each->is_done && each->call.start_ticks == submit_ticks &&
	    each->transfer.direction == DIRECTION_D2H &&
	    extent_bytes(&each->transfer.host.extent) == bytes) {
		each->is_done = true;
		return;
	}
}

static struct waiting *take_ready(void)
{
	struct waiting *each;

	tracer_lock();
	TAILQ_FOREACH(each, &all, link)
	if (!each->preparing_thread && (each->is_hashed || each->is_done)) {
		remove_waiting(each);
		break;
	}
	tracer_unlock();
	return each;
}

static void report(const struct waiting *ready)
{
	const struct host_transfer *transfer = &ready->transfer;

	event_commit_now(EVENT_BEGIN(
		data, .backend = ready->call.backend->name, .name = name_text(ready->call.function),
		.host = transfer->host.start, .direction = transfer->direction,
		.bytes = extent_bytes(&transfer->host.extent), .hash = ready->hash.value,
		.is_uniform = ready->hash.is_uniform, .device_hash = ready->device_hash,
		.object = transfer->place.object, .offset = transfer->place.offset,
		.length = transfer->place.length, .layout = transfer->place.layout,
		.submit_stream = ready->stream, .submit_vtid = ready->vtid,
		.submit_time = ready->call.start_ticks));
}

void transfer_hashes_collect(void)
{
	int saved_errno = errno;

	for (struct waiting *ready; (ready = take_ready()); free(ready)) {
		if (!ready->is_hashed) {
			uint64_t start_ticks = begin_timing();

			ready->hash = host_data_hash(&ready->transfer.host);
			count_repeats(ready);
			end_timing(start_ticks);
		}
		report(ready);
	}
	errno = saved_errno;
}

static void reset_in_child(void)
{
	fork_abandon(TAILQ_FIRST(&all));
	TAILQ_INIT(&all);
	count = 0;
}
RESET_AFTER_FORK(reset_in_child);
