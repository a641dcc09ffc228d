#include "xprof/model/explain/job/clock_fit.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "xprof/base/vector.h"
#include "xprof/base/word_map.h"
#include "xprof/model/explain/job/clock_descent.h"

#define MOST_HINTS 32
/* Past so many pairs of clocks, only a clock that has few is given more. */
#define MOST_LINKS (1u << 16)
#define FEW_LINKS 8
#define GREATEST_DRIFT 0.05
/* As fast as NTP corrects a clock. Hints that say more are noise, unless the bounds agree. */
#define LIKELY_DRIFT 5e-4
/* What a clock may be off by unseen, if messages don't bound its drift more narrowly. */
#define USUAL_DRIFT 1e-4
/* Hints that are closer in time say more of their own noise than of a drift. */
#define HINT_DISTANCE_NS 1e8
/* Room that is left for a message to travel, if there is any. */
#define LEAST_LATENCY_NS 1000.0
#define FAR_NS 1e13
#define MOST_ROUNDS 200
#define SEARCH_STEPS 60

/* A time on one clock, and how much more another clock read. */
struct point {
	double time, difference;
};

typedef VECTOR(struct point) point_list;

/* Between two clocks. What has an index is by whether its times are those of the higher one. */
struct link {
	uint32_t clocks[2];
	/* Of the messages' latencies as the clocks have them, only those on the lower convex hull
	 * can ever be the tightest. */
	point_list hulls[2];
	point_list hints; /* at the lower clock's times, evenly thinned */
	uint64_t hints_seen;
	unsigned thinnings;
};

struct clock {
	ARRAY(struct link *) links;
	bool is_placed, is_queued;
};

struct clock_fit {
	struct clock *clocks;
	struct correction *corrections;
	uint32_t count;
	struct handle_map links;
	bool hugs_bounds; /* where there is one on one side only */
	/* Of the clock that is being placed: what its correction is at least, at most, and about.
	 */
	point_list lower, upper, hints;
};

struct clock_fit *clock_fit_create(uint32_t clocks)
{
	struct clock_fit *fit = allocate(sizeof(*fit));

	fit->count = clocks;
	fit->clocks = allocate(clocks * sizeof(*fit->clocks));
	fit->corrections = allocate(clocks * sizeof(*fit->corrections));
	return fit;
}

static struct link *link_of(struct clock_fit *fit, uint32_t one, uint32_t other)
{
	uint64_t key = (uint64_t)MAX(one, other) << 32 | MIN(one, other);
	struct link *link = handle_map_get(&fit->links, key);

	if (link || (fit->links.count >= MOST_LINKS && fit->clocks[one].links.count >= FEW_LINKS &&
		     fit->clocks[other].links.count >= FEW_LINKS))
		return link;
	link = map_get_or_make(&fit->links, key, sizeof(*link));
	link->clocks[0] = MIN(one, other);
	link->clocks[1] = MAX(one, other);
	ARRAY_APPEND(fit->clocks[one].links, link);
	ARRAY_APPEND(fit->clocks[other].links, link);
	return link;
}

static bool is_below(struct point left, struct point middle, struct point right)
{
	return (middle.difference - left.difference) * (right.time - left.time) <
	       (right.difference - left.difference) * (middle.time - left.time);
}

static void add_to_hull(point_list *hull, struct point point)
{
	if (hull->count == hull->capacity)
		VECTOR_RESIZE(*hull, 2 * hull->count + 4);

	struct point *items = hull->items;
	size_t left = hull->count; /* how many stay before it */

	while (left && items[left - 1].time >= point.time)
		left--;

	size_t right = left; /* the first that stays after it */

	if (right < hull->count && items[right].time == point.time) {
		if (items[right++].difference <= point.difference)
			return;
	} else if (left && right < hull->count && !is_below(items[left - 1], point, items[right])) {
		return;
	}
	while (left > 1 && !is_below(items[left - 2], items[left - 1], point))
		left--;
	while (right + 1 < hull->count && !is_below(point, items[right], items[right + 1]))
		right++;
	if (right < hull->count)
		memmove(items + left + 1, items + right, (hull->count - right) * sizeof(point));
	items[left] = point;
	hull->count = left + 1 + (hull->count - right);
}

void clock_fit_add_bound(struct clock_fit *fit, uint32_t from, int64_t sent, uint32_t to,
			 int64_t received)
{
	struct link *link = link_of(fit, from, to);

	if (link)
		add_to_hull(&link->hulls[from > to],
			    (struct point){ (double)sent, (double)(received - sent) });
}

void clock_fit_add_hint(struct clock_fit *fit, uint32_t one, int64_t time, uint32_t other,
			int64_t other_time)
{
	struct link *link = link_of(fit, one, other);
	int64_t first = one < other ? time : other_time;
	int64_t second = one < other ? other_time : time;

	if (!link || link->hints_seen++ & ((1ull << link->thinnings) - 1))
		return;
	if (link->hints.count == MOST_HINTS) {
		link->hints.count /= 2;
		link->thinnings++;
		for (size_t i = 0; i < link->hints.count; i++)
			link->hints.items[i] = link->hints.items[2 * i];
	}
	VECTOR_APPEND(link->hints, (struct point){ (double)first, (double)(second - first) });
}

/* Turns a link's points into corrections of one of its clocks, given that of the other. */
static void add_seen_from(point_list *out, const point_list *points, bool are_own_times,
			  struct correction other)
{
	FOR_EACH (point, *points) {
		double second = point->time + point->difference;
		double own = are_own_times ? point->time : second;
		double others = are_own_times ? second : point->time;

		VECTOR_APPEND(*out, (struct point){ own, others - own + other.offset +
								 other.drift * others });
	}
}

/* From the clocks that are placed. With `doubts`, each bound is looser by its clock's uncertainty.
 */
static void gather(struct clock_fit *fit, uint32_t clock, bool doubts)
{
	fit->lower.count = fit->upper.count = fit->hints.count = 0;
	FOR_EACH (each, fit->clocks[clock].links) {
		const struct link *link = *each;
		bool is_higher = link->clocks[1] == clock;
		struct correction other = fit->corrections[link->clocks[!is_higher]];
		double doubt = doubts ? other.uncertainty : 0;

		if (!fit->clocks[link->clocks[!is_higher]].is_placed || isinf(doubt))
			continue;
		add_seen_from(&fit->hints, &link->hints, !is_higher, other);
		other.offset += doubt;
		add_seen_from(&fit->upper, &link->hulls[is_higher], true, other);
		other.offset -= 2 * doubt;
		add_seen_from(&fit->lower, &link->hulls[!is_higher], false, other);
	}
}

struct range {
	double least, most;
};

/* Those that break no bound with that drift. If there are none, `least` is above `most`. */
static struct range offsets_for(const struct clock_fit *fit, double drift)
{
	struct range offsets = { -INFINITY, INFINITY };

	FOR_EACH (point, fit->lower)
		offsets.least = MAX(offsets.least, point->difference - drift * point->time);
	FOR_EACH (point, fit->upper)
		offsets.most = MIN(offsets.most, point->difference - drift * point->time);
	return offsets;
}

/* It is concave in the drift. */
static double room_for(const struct clock_fit *fit, double drift)
{
	struct range offsets = offsets_for(fit, drift);

	return offsets.most - offsets.least;
}

static double roomiest_drift(const struct clock_fit *fit)
{
	struct range drifts = { -GREATEST_DRIFT, GREATEST_DRIFT };

	for (int step = 0; step < SEARCH_STEPS; step++) {
		double third = (drifts.most - drifts.least) / 3;

		if (room_for(fit, drifts.least + third) < room_for(fit, drifts.most - third))
			drifts.least += third;
		else
			drifts.most -= third;
	}
	return drifts.least;
}

/* The drift nearest to `wanted` that leaves that room, which `good` does. */
static double nearest_drift(const struct clock_fit *fit, double wanted, double good, double room)
{
	if (room_for(fit, wanted) >= room)
		return wanted;
	for (int step = 0; step < SEARCH_STEPS; step++) {
		double middle = (wanted + good) / 2;

		*(room_for(fit, middle) >= room ? &good : &wanted) = middle;
	}
	return good;
}

/* Changes the correction as little as its bounds allow. If none fits, the worst breach is least. */
static void bring_within_bounds(const struct clock_fit *fit, struct correction *correction,
				double middle_time)
{
	double drift = correction->drift;

	if (room_for(fit, drift) < 2 * LEAST_LATENCY_NS) {
		double best = roomiest_drift(fit);

		drift = nearest_drift(fit, drift, best,
				      MIN(room_for(fit, best), 2 * LEAST_LATENCY_NS));
	}

	struct range offsets = offsets_for(fit, drift);
	double margin = MIN((offsets.most - offsets.least) / 2, LEAST_LATENCY_NS);
	double offset = correction->offset + (correction->drift - drift) * middle_time;

	correction->offset = MIN(MAX(offset, offsets.least + margin), offsets.most - margin);
	correction->drift = drift;
}

static int by_value(const void *left, const void *right)
{
	return COMPARE(*(const double *)left, *(const double *)right);
}

static double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), by_value);
	return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

/* Medians of slopes and of offsets, since a descheduled thread gives a hint that is far off. */
static struct correction follow_hints(const struct clock_fit *fit)
{
	size_t count = MIN(fit->hints.count, MOST_HINTS);
	struct point hints[MOST_HINTS];
	double values[MOST_HINTS * MOST_HINTS / 2];
	struct correction correction = { 0 };
	size_t slopes = 0;

	for (size_t i = 0; i < count; i++) {
		hints[i] = fit->hints.items[i * fit->hints.count / count];
		for (const struct point *other = hints; other < hints + i; other++)
			if (fabs(hints[i].time - other->time) >= HINT_DISTANCE_NS)
				values[slopes++] = (hints[i].difference - other->difference) /
						   (hints[i].time - other->time);
	}
	correction.drift = median(values, slopes);
	correction.drift = MIN(MAX(correction.drift, -LIKELY_DRIFT), LIKELY_DRIFT);
	for (size_t i = 0; i < count; i++)
		values[i] = hints[i].difference - correction.drift * hints[i].time;
	correction.offset = median(values, count);
	return correction;
}

/* As if the quickest messages took no time. A far bound on the other side makes the roomiest drift
 * the one that is closest to them at that time. */
static struct correction hug_bounds(struct clock_fit *fit, double middle_time)
{
	point_list *missing = fit->lower.count ? &fit->upper : &fit->lower;
	double side = fit->lower.count ? 1 : -1;

	VECTOR_APPEND(*missing, (struct point){ middle_time, side * FAR_NS });

	double drift = roomiest_drift(fit);
	struct range offsets = offsets_for(fit, drift);

	missing->count = 0;
	return (struct correction){ .offset = side > 0 ? offsets.least : offsets.most,
				    .drift = drift };
}

/* How far another correction within the bounds may be from this one, at the start or the end. */
static double uncertainty_of(const struct clock_fit *fit, struct correction chosen, double end)
{
	double room = MIN(room_for(fit, chosen.drift), 0);
	double furthest = -room;

	for (int side = -1; side <= 1; side++) {
		double drift =
			nearest_drift(fit, chosen.drift + side * USUAL_DRIFT, chosen.drift, room);
		struct range offsets = offsets_for(fit, drift);

		for (int is_end = 0; is_end <= 1; is_end++) {
			double change = (drift - chosen.drift) * end * is_end - chosen.offset;

			furthest = MAX(furthest, MAX(fabs(offsets.least + change),
						     fabs(offsets.most + change)));
		}
	}
	return furthest;
}

/* Each clock that messages connect with the first, the nearest first. */
static void place_from(struct clock_fit *fit, uint32_t first, uint32_t *queue, double end)
{
	size_t length = 0;

	queue[length++] = first;
	fit->clocks[first].is_queued = true;
	fit->corrections[first].uncertainty = first ? INFINITY : 0;
	for (size_t i = 0; i < length; i++) {
		struct clock *clock = &fit->clocks[queue[i]];
		struct correction *correction = &fit->corrections[queue[i]];

		if (i) {
			gather(fit, queue[i], false);
			*correction = fit->hugs_bounds && !fit->lower.count != !fit->upper.count
					      ? hug_bounds(fit, end / 2)
					      : follow_hints(fit);
			bring_within_bounds(fit, correction, end / 2);
			gather(fit, queue[i], true);
			correction->uncertainty = uncertainty_of(fit, *correction, end);
		}
		clock->is_placed = true;
		FOR_EACH (link, clock->links) {
			uint32_t other = (*link)->clocks[(*link)->clocks[0] == queue[i]];

			if (!fit->clocks[other].is_queued)
				queue[length++] = other;
			fit->clocks[other].is_queued = true;
		}
	}
}

/* Small errors add up along a ring of hosts, and meet at its far side. Returns whether any clock
 * was moved. */
static bool spread_breaches(struct clock_fit *fit, double end)
{
	bool has_moved = false;

	for (uint32_t clock = 1; clock < fit->count; clock++) {
		struct correction *correction = &fit->corrections[clock];
		struct correction before = *correction;

		gather(fit, clock, false);

		struct range offsets = offsets_for(fit, before.drift);

		if (before.offset >= offsets.least + 1 && before.offset <= offsets.most - 1)
			continue;
		bring_within_bounds(fit, correction, end / 2);
		has_moved |= fabs(correction->offset - before.offset) +
				     fabs(correction->drift - before.drift) * end >=
			     1;
	}
	return has_moved;
}

/* False if the clocks don't come to rest. */
static bool place_all(struct clock_fit *fit, double end)
{
	uint32_t *queue = allocate(fit->count * sizeof(*queue));

	for (uint32_t clock = 0; clock < fit->count; clock++) {
		fit->clocks[clock].is_placed = fit->clocks[clock].is_queued = false;
		fit->corrections[clock] = (struct correction){ 0 };
	}
	for (uint32_t clock = 0; clock < fit->count; clock++)
		if (!fit->clocks[clock].is_placed)
			place_from(fit, clock, queue, end);
	for (int round = 0; round < MOST_ROUNDS; round++)
		if (!spread_breaches(fit, end))
			return true;
	return false;
}

static void end_last_breaches(struct clock_fit *fit, double end)
{
	VECTOR(struct clock_bound) bounds = { 0 };

	FOR_EACH_VALUE (struct link, link, fit->links)
		for (int side = 0; side < 2; side++)
			FOR_EACH (point, link->hulls[side])
				VECTOR_APPEND(bounds, (struct clock_bound){
							      link->clocks[side],
							      link->clocks[!side], point->time,
							      point->time + point->difference });
	clocks_descend(fit->corrections, fit->count, bounds.items, bounds.count, MAX(end, 1));
	free(bounds.items);
}

const struct correction *clock_fit_solve(struct clock_fit *fit, int64_t end)
{
	/* Messages that go one way around a ring leave no room, though each link alone has plenty.
	 */
	if (!place_all(fit, (double)end)) {
		fit->hugs_bounds = true;
		place_all(fit, (double)end);
	}
	end_last_breaches(fit, (double)end);
	FOR_EACH_VALUE (struct link, link, fit->links) {
		free(link->hulls[0].items);
		free(link->hulls[1].items);
		free(link->hints.items);
	}
	free(fit->lower.items);
	free(fit->upper.items);
	free(fit->hints.items);
	handle_map_clear(&fit->links);
	return fit->corrections;
}
