#include "xprof/model/explain/contents.h"

#include <search.h>
#include <sys/param.h>
#include <sys/queue.h>

#define MOST_PLACES 65536
#define REMEMBERED_DOWNLOADS 4096
/* Fewer bytes are often the same by chance. */
#define DISTINCTIVE_BYTES 256
/* Roughly what a transfer takes, for a claim that comes too late to be placed on the path. */
#define TRANSFER_NS(bytes) (5000 + (bytes) / 10)

extern const struct rule round_trip_rule, repeated_upload_rule;

/* Whether the device's work changes a place, as its last reading showed. */
enum change { CHANGE_UNKNOWN, CHANGE_NONE, CHANGE_SEEN };

struct device_range {
	uint64_t pid, object, start, end;
};

struct content {
	struct device_range range; /* none of the tree's overlap */
	uint64_t layout;
	uint64_t hash;
	uint64_t since; /* the start of the call that moved it */
	enum change change;
	bool is_result; /* a download brought something else than it was known to hold */
	TAILQ_ENTRY(content) link;
};

struct download {
	struct device_range range;
	uint64_t hash, bytes, host;
	const struct span_thread *thread;
	uint64_t call_start;
};

struct contents {
	struct claims *claims;
	void *tree;
	TAILQ_HEAD(content_list, content) used, spare; /* the oldest first */
	size_t count;
	struct index latest_work; /* for each process, when it last submitted what may write */
	struct download downloads[REMEMBERED_DOWNLOADS]; /* by their hashes */
};

/* Ranges that overlap compare equal. */
static int by_range(const void *left, const void *right)
{
	const struct device_range *a = left;
	const struct device_range *b = right;

	return COMPARE(a->pid, b->pid)
		       ?: COMPARE(a->object, b->object) ?: a->end <= b->start ? -1 : a->start >= b->end;
}

static struct device_range range_of(uint32_t pid, uint64_t object, uint64_t start, uint64_t length)
{
	start = MIN(start, UINT64_MAX - 1);
	return (struct device_range){ pid, object, start,
				      start + MIN(MAX(length, 1), UINT64_MAX - start) };
}

static struct content *overlapping(struct contents *contents, const struct device_range *range)
{
	struct content **found = tfind(range, &contents->tree, by_range);

	return found ? *found : NULL;
}

static void forget(struct contents *contents, struct content *content)
{
	tdelete(content, &contents->tree, by_range);
	TAILQ_REMOVE(&contents->used, content, link);
	TAILQ_INSERT_HEAD(&contents->spare, content, link);
	contents->count--;
}

static void forget_range(struct contents *contents, struct device_range range)
{
	for (struct content *content; (content = overlapping(contents, &range));)
		forget(contents, content);
}

/* NULL for a download of a part of another place, which leaves that as it is. */
static struct content *content_at(struct contents *contents, const struct span *span,
				  struct device_range range)
{
	struct content *content = overlapping(contents, &range);

	if (content && !memcmp(&content->range, &range, sizeof(range)) &&
	    content->layout == span->data.layout)
		return content;
	if (content && span->direction == DIRECTION_D2H)
		return NULL;
	forget_range(contents, range);
	if (contents->count == MOST_PLACES)
		forget(contents, TAILQ_FIRST(&contents->used));
	if ((content = TAILQ_FIRST(&contents->spare)))
		TAILQ_REMOVE(&contents->spare, content, link);
	else
		content = allocate(sizeof(*content));
	*content = (struct content){ .range = range, .layout = span->data.layout };
	if (!tsearch(content, &contents->tree, by_range))
		out_of_memory();
	TAILQ_INSERT_TAIL(&contents->used, content, link);
	contents->count++;
	return content;
}

static void add_download(struct contents *contents, const struct span *span,
			 struct device_range range, struct content *content)
{
	const struct span_data *data = &span->data;

	contents->downloads[data->hash % REMEMBERED_DOWNLOADS] =
		(struct download){ range,      data->hash,   span->bytes,
				   data->host, span->thread, span->start };
	if (content && content->hash && content->hash != data->hash)
		content->is_result = true;
}

/* The download that brought this upload's data, or NULL. From other host memory, equal data is
 * believed to be a copy only if it is distinctive, and if no earlier upload explains it. */
static struct download *source_of(struct contents *contents, const struct span *span,
				  struct device_range range, bool was_there)
{
	const struct span_data *data = &span->data;
	struct download *download = &contents->downloads[data->hash % REMEMBERED_DOWNLOADS];

	if (download->hash != data->hash || download->bytes != span->bytes ||
	    download->range.pid != span->pid)
		return NULL;
	if (download->host == data->host)
		return download;
	return !data->is_uniform && span->bytes >= DISTINCTIVE_BYTES &&
			       (!was_there || !by_range(&download->range, &range))
		       ? download
		       : NULL;
}

static void claim(struct contents *contents, const struct span *upload, struct download *source,
		  bool is_unchecked)
{
	struct claims *claims = contents->claims;
	struct waste *waste = waste_of(claims, source ? &round_trip_rule : &repeated_upload_rule,
				       upload->backend, upload->name);
	uint64_t ticks = claims_ticks(claims, TRANSFER_NS(upload->bytes));

	waste->count++;
	waste->bytes += upload->bytes;
	waste->figures[UNCHECKED_UPLOADS] += is_unchecked;
	claim_call(claims, waste, upload->thread, upload->start, 1, ticks);
	if (source) {
		claim_call(claims, waste, source->thread, source->call_start, 1, ticks);
		source->hash = 0;
	}
}

static void add_upload(struct contents *contents, const struct span *span,
		       struct device_range range, struct content *content)
{
	const struct span_data *data = &span->data;
	bool was_there = content->hash == data->hash;
	struct download *source = source_of(contents, span, range, was_there);
	uint64_t latest_work = *(uint64_t *)index_get_by_word(&contents->latest_work, span->pid);

	if (data->device_hash)
		content->change = data->device_hash == data->hash ? CHANGE_NONE : CHANGE_SEEN;
	if (!was_there && !source)
		return;

	bool goes_elsewhere = source && by_range(&source->range, &range);
	bool is_untouched = latest_work < (source ? source->call_start : content->since);
	bool is_needless = goes_elsewhere || is_untouched || content->change == CHANGE_NONE;
	/* Zeros, and whatever goes where results come from, mostly reset what a kernel wrote. */
	bool is_like_reset = data->is_uniform || (content->is_result && !source);

	if (is_needless || (content->change == CHANGE_UNKNOWN && !is_like_reset))
		claim(contents, span, source, !is_needless);
	else if (source)
		source->hash = 0;
}

static void add_transfer(struct contents *contents, const struct span *span)
{
	const struct span_data *data = &span->data;
	struct device_range range = range_of(span->pid, data->object, data->offset, data->length);
	struct content *content = content_at(contents, span, range);

	if (data->hash && span->direction == DIRECTION_D2H)
		add_download(contents, span, range, content);
	else if (data->hash && content)
		add_upload(contents, span, range, content);
	if (content) {
		content->hash = data->hash;
		content->since = span->start;
	}
}

static bool take_span(void *state, const struct span *span)
{
	struct contents *contents = state;

	if (span->kind == SPAN_DATA) {
		add_transfer(contents, span);
	} else if (span->kind == SPAN_ALLOCATION) {
		forget_range(contents,
			     range_of(span->pid, 0, span->allocation.address, span->bytes));
	} else if (span->kind != SPAN_SUBMISSION) {
		/* Anything may have been sent while recording was off. */
		while (contents->count)
			forget(contents, TAILQ_FIRST(&contents->used));
	} else if (span->direction != DIRECTION_H2D && span->direction != DIRECTION_D2H) {
		*(uint64_t *)index_get_by_word(&contents->latest_work, span->pid) = span->start;
	}
	return true;
}

struct span_consumer contents_begin(struct claims *claims, const struct trace *trace)
{
	if (!trace->run->hashes_transfers)
		return (struct span_consumer){ 0 };

	struct contents *contents = allocate(sizeof(*contents));

	contents->claims = claims;
	contents->latest_work.value_size = sizeof(uint64_t);
	TAILQ_INIT(&contents->used);
	TAILQ_INIT(&contents->spare);
	/* Threads come last, which is when the tree is freed. */
	return (struct span_consumer){ SPAN_BIT(SPAN_DATA) | SPAN_BIT(SPAN_SUBMISSION) |
					       SPAN_BIT(SPAN_ALLOCATION) |
					       SPAN_BIT(SPAN_RECORDING) | SPAN_BIT(SPAN_THREAD),
				       0, take_span, contents };
}

const char *contents_doubt(const struct waste *waste)
{
	return waste->figures[UNCHECKED_UPLOADS] > waste->count / 2
		       ? ", unless a kernel changed the device's copy in between."
		       : ".";
}
