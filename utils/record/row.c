/* A row's histogram is a list of records: one for its first few times, and then one for each run of
 * buckets that a time has reached. */
#include "utils/record/row.h"

#include "utils/base/lock.h"
#include "utils/record/counter_file.h"

#define BUCKETS_IN(units) \
	(unsigned)(((size_t)(units)*RECORD_UNIT - sizeof(struct buckets_record)) / sizeof(uint32_t))
/* The first run has the times under SHORT_TICKS. The others span a factor of 13. */
#define SHORT_BUCKETS BUCKETS_IN(6)
#define OTHER_BUCKETS BUCKETS_IN(4)

uint8_t row_short_buckets[SHORT_TICKS];

struct counter_row *row_append_for_times(enum record_kind kind, const struct counter_row *row,
					 const void *tail, size_t tail_size)
{
	const struct distribution_record distribution = { .first_start = UINT64_MAX };

	/* With room for both, they lie in one piece of the mapping. */
	if (!counter_file_reserve(sizeof(distribution) + sizeof(*row) + tail_size))
		return NULL;
	counter_file_append(RECORD_DISTRIBUTION, &distribution, sizeof(distribution), NULL, 0);
	return counter_file_append(kind, row, sizeof(*row), tail, tail_size);
}

static unsigned first_bucket_of_run(unsigned bucket)
{
	return bucket < SHORT_BUCKETS ? 0 : bucket - (bucket - SHORT_BUCKETS) % OTHER_BUCKETS;
}

static void *add_to_histogram(struct counter_row *row, enum record_kind kind, const void *record,
			      size_t size, size_t count_size)
{
	static const uint32_t zeros[SHORT_BUCKETS];
	struct distribution_record *distribution = row_distribution(row);
	void *added = NULL;

	tracer_lock();
	/* In a child that was forked during the call, the row is in no file. */
	if (counter_file_offset(row) && counter_file_can_spare(size + count_size))
		added = counter_file_append(kind, record, size, zeros, count_size);
	if (added)
		distribution->newest_buckets = counter_file_offset(added);
	else
		distribution->lacks_buckets = true;
	tracer_unlock();
	return added;
}

/* False if the row has had too many. */
static bool list_among_few(struct counter_row *row, unsigned bucket)
{
	uint32_t newest = row_distribution(row)->newest_buckets;
	uint64_t place = row->measured - 1;
	struct few_times_record *few;

	if (place >= COUNT_OF(few->buckets))
		return false;
	few = newest ? counter_file_at(newest)
		     : add_to_histogram(
			       row, RECORD_FEW_TIMES,
			       &(struct few_times_record){ .row = counter_file_offset(row) },
			       sizeof(*few), 0);
	if (few)
		few->buckets[place] = (uint16_t)(bucket + 1);
	return true;
}

static NOT_INLINE struct buckets_record *add_buckets(struct counter_row *row, unsigned first)
{
	const struct buckets_record record = { .row = counter_file_offset(row),
					       .older = row_distribution(row)->newest_buckets,
					       .first = first };

	return add_to_histogram(row, RECORD_BUCKETS, &record, sizeof(record),
				(first ? OTHER_BUCKETS : SHORT_BUCKETS) * sizeof(*record.counts));
}

static struct buckets_record *find_buckets(uint32_t offset, unsigned first)
{
	while (offset) {
		struct buckets_record *buckets = counter_file_at(offset);

		if (buckets->head.kind != RECORD_BUCKETS)
			break;
		if (buckets->first == first)
			return buckets;
		offset = buckets->older;
	}
	return NULL;
}

static void fill_short_buckets(void)
{
	tracer_lock();
	if (!row_short_buckets[SHORT_TICKS - 1])
		for (unsigned ticks = 0; ticks < SHORT_TICKS; ticks++)
			row_short_buckets[ticks] = (uint8_t)bucket_of(ticks, BUCKET_BITS);
	tracer_unlock();
}

static void count_in_bucket(struct counter_row *row, uint64_t time)
{
	struct distribution_record *distribution = row_distribution(row);
	unsigned bucket = bucket_of(time & INT64_MAX, BUCKET_BITS);
	unsigned first = first_bucket_of_run(bucket);

	if (distribution->lacks_buckets || list_among_few(row, bucket))
		return;

	struct buckets_record *buckets = find_buckets(distribution->newest_buckets, first);

	/* A count that is full goes on in another record. */
	if (unlikely(!buckets || buckets->counts[bucket - first] == UINT32_MAX)) {
		if (!(buckets = add_buckets(row, first)))
			return;
		if (!first && row->head.kind != RECORD_COMMANDS) {
			fill_short_buckets();
			distribution->short_counts = buckets->counts;
		}
	}
	buckets->counts[bucket - first]++;
}

static void add_square(struct distribution_record *distribution, uint64_t time)
{
	unsigned __int128 sum = distribution_squares(distribution) + (unsigned __int128)time * time;

	distribution->squares[0] = (uint64_t)sum;
	distribution->squares[1] = (uint64_t)(sum >> 64);
}

/* Tells row_add_time() which times it may add itself. */
static void set_usual_times(struct counter_row *row)
{
	struct distribution_record *distribution = row_distribution(row);
	uint64_t longest = SHORT_TICKS - 1;

	distribution->usual_least = (uint16_t)row->min;
	distribution->usual_width =
		(uint16_t)((row->max < longest ? row->max : longest) + 1 - row->min);
}

void row_add_any_time(struct counter_row *row, uint64_t time, uint64_t start_ticks)
{
	struct distribution_record *distribution = row_distribution(row);
	uint64_t later = time;

	if (unlikely(time_comes_first(time, start_ticks, distribution->first,
				      distribution->first_start))) {
		later = distribution->first;
		distribution->first = time;
		distribution->first_start = start_ticks;
	}
	/* The first is in no bucket, so a row that is used once needs none. */
	if (likely(row->measured))
		count_in_bucket(row, later);
	add_square(distribution, time);
	row_add(row, time);
	if (row->head.kind != RECORD_COMMANDS && distribution->short_counts)
		set_usual_times(row);
}
