#include "xprof/reports/html/overview.h"

#include <sys/param.h>

#include "xprof/model/tables/tally.h"
#include "xprof/render/markup.h"
#include "xprof/render/sensors.h"
#include "xprof/reports/html/colours.h"
#include "xprof/reports/html/curve.h"
#include "xprof/reports/html/slices.h"
#include "xprof/store/run/queue_names.h"

#define MAX_RANKS_SHOWN 16
#define MAX_GROUPS 80000
#define MAX_NAMES 4000
#define MAX_SERIES 32
#define MAX_SENSOR_SERIES 24 /* of all ranks, though each may have the least */
#define LEAST_SENSOR_SERIES 4
#define MAX_RANGE_DEPTH 3
#define LANES_OF_KIND 32 /* in a rank */

/* In the order in which a process shows them. */
enum lane_kind { LANE_RANGES, LANE_CALLS, LANE_COMMANDS, LANE_KINDS };

/* Each rank may have one more of each kind, for the rest. */
#define MAX_LANES ((size_t)MAX_RANKS_SHOWN * LANE_KINDS * (LANES_OF_KIND + 1))

/* Whose lane or series it is. */
struct owner {
	uint32_t rank, pid;
	const char *program; /* or NULL */
};

struct overview_lane {
	struct owner owner;
	enum lane_kind kind;
	unsigned depth;
	const char *title, *detail;
};

struct overview_series {
	struct owner owner;
	const char *title, *detail;
	bool is_bytes;
	struct curve *curve;
	const char *unit; /* of a sensor's; else NULL */
};

struct slice_name {
	const char *text, *colour;
};

/* Numbers of lanes and of names are from 1 wherever 0 stands for none yet. */
struct thread_lanes {
	uint32_t calls, ranges[MAX_RANGE_DEPTH];
	unsigned open_ranges;
};

/* What is of the rank that is being read. */
struct rank_reading {
	const struct trace *trace;
	uint64_t start_ns;
	struct span_states threads;
	uint32_t *call_names;  /* by the index of an event type */
	struct index places;   /* of queues, of processes' ranges, and of series */
	size_t *sensor_series; /* by a sensor's number: from 1, or 0 if it has none */
	struct buffer name;
	unsigned lanes[LANE_KINDS];
	uint32_t lane_of_rest[LANE_KINDS];
};

struct overview {
	const struct job_data *job;
	uint64_t ranks_seen, ranks_shown;
	struct slices slices;
	ARRAY(struct overview_lane) lanes;
	ARRAY(struct slice_name) names;
	struct index name_numbers;
	ARRAY(struct overview_series) series;
	size_t sensor_series; /* how many of those are sensors' */
	bool lacks_series;
	struct rank_reading rank;
};

struct overview *overview_create(const struct job_data *job)
{
	struct overview *overview = allocate(sizeof(*overview));

	overview->job = job;
	overview->name_numbers =
		(struct index){ .value_size = sizeof(uint32_t), .is_lasting = true };
	return overview;
}

static uint64_t ns_of(const struct overview *overview, uint64_t ticks)
{
	return overview->rank.start_ns + run_clock_ns(&overview->rank.trace->clock, ticks);
}

static struct owner owner_of(const struct overview *overview, const struct span *span)
{
	const struct run *run = overview->rank.trace->run;
	const char *program = run_program_name(run, span->pid);

	return (struct owner){ run->description.rank, span->pid,
			       program ? keep_text(program) : NULL };
}

static uint32_t name_number(struct overview *overview, const char *stored, const char *colour)
{
	USE_ARENA(NULL);
	const struct index_key *key = INDEX_KEY(stored, (uintptr_t)colour);

	if (overview->names.count >= MAX_NAMES && !index_find(&overview->name_numbers, key))
		stored = "(another name)";

	uint32_t *number = index_get(&overview->name_numbers, INDEX_KEY(stored, (uintptr_t)colour));

	if (!*number) {
		ARRAY_APPEND(
			overview->names,
			(struct slice_name){ tally_row_name(name_for_report(stored)), colour });
		*number = (uint32_t)overview->names.count;
	}
	return *number;
}

/* Past the limit, the rest have one lane together. */
static uint32_t add_lane(struct overview *overview, const struct span *span,
			 struct overview_lane lane)
{
	static const char *const rest[LANE_KINDS] = { "Other ranges", "Other threads",
						      "Other queues" };
	struct rank_reading *rank = &overview->rank;
	USE_ARENA(NULL);

	if (rank->lane_of_rest[lane.kind])
		return rank->lane_of_rest[lane.kind];
	lane.owner = owner_of(overview, span);
	if (rank->lanes[lane.kind]++ == LANES_OF_KIND) {
		lane = (struct overview_lane){ lane.owner, lane.kind, MAX_RANGE_DEPTH,
					       rest[lane.kind], "" };
		rank->lane_of_rest[lane.kind] = (uint32_t)overview->lanes.count + 1;
	}
	lane.title = keep_text(lane.title);
	lane.detail = keep_text(lane.detail);
	ARRAY_APPEND(overview->lanes, lane);
	return (uint32_t)overview->lanes.count;
}

static void add_slice(struct overview *overview, uint32_t lane, uint32_t name,
		      const struct span *span)
{
	uint64_t start = ns_of(overview, span->start);

	slices_add(&overview->slices, lane - 1, name - 1, start,
		   span->kind == SPAN_COMMAND ? start + span->command.duration_ns
					      : ns_of(overview, span->end));
}

static const char *thread_title(const struct overview *overview, const struct span *span)
{
	const char *name = run_thread_name(overview->rank.trace->run, span->pid, span->tid);

	return format_text("%s %u", name ? name : "thread", span->tid);
}

/* A call inside another, as when one API is built on a second, is not shown. */
static void add_call(struct overview *overview, const struct span *span)
{
	struct thread_lanes *thread = span_state_of(&overview->rank.threads, span->thread->number);
	uint32_t *name = &overview->rank.call_names[span->call.function->index];

	if (span->call.is_nested)
		return;
	if (!*name)
		*name = name_number(overview, span->name,
				    colour_of_call(span->backend, span_role(span)));
	if (!thread->calls)
		thread->calls =
			add_lane(overview, span,
				 (struct overview_lane){ .kind = LANE_CALLS,
							 .title = "Calls",
							 .detail = thread_title(overview, span) });
	add_slice(overview, thread->calls, *name, span);
}

static void add_command(struct overview *overview, const struct span *span)
{
	const struct span_command *command = &span->command;
	struct rank_reading *rank = &overview->rank;
	const char *label =
		queue_names_find(rank->trace->run, span->pid, command->queue, command->call_start);
	uint32_t *lane = index_get(&rank->places, INDEX_KEY(label, SPAN_COMMAND, span->pid,
							    command->subdevice, command->queue));

	if (!*lane)
		*lane = add_lane(
			overview, span,
			(struct overview_lane){
				.kind = LANE_COMMANDS,
				.title = label ? label
					       : format_text("Queue %u",
							     rank->lanes[LANE_COMMANDS] + 1),
				.detail = command->device_name });
	add_slice(overview, *lane,
		  name_number(overview, span->name, colour_of_command(command->kind)), span);
}

/* NULL if the range is not to be shown now. */
static uint32_t *lane_of_range(struct overview *overview, const struct span *span, unsigned *depth)
{
	struct thread_lanes *thread = span_state_of(&overview->rank.threads, span->thread->number);

	if (span->state != SPAN_WHOLE) {
		thread->open_ranges += span->range.nests && span->state == SPAN_OPENING;
		return NULL;
	}
	if (!span->range.nests)
		return index_get(&overview->rank.places, INDEX_KEY(NULL, SPAN_RANGE, span->pid));
	*depth = thread->open_ranges -= thread->open_ranges > 0;
	return *depth < MAX_RANGE_DEPTH ? &thread->ranges[*depth] : NULL;
}

static void add_range(struct overview *overview, const struct span *span)
{
	unsigned depth = 0;
	uint32_t *lane = lane_of_range(overview, span, &depth);

	if (!lane)
		return;
	if (!*lane)
		*lane = add_lane(
			overview, span,
			(struct overview_lane){
				.kind = LANE_RANGES,
				.depth = depth,
				.title = depth ? "Inner ranges" : "Ranges",
				.detail = span->range.nests ? thread_title(overview, span) : "" });

	const char *name = span_tally_name(overview->rank.trace, span, &overview->rank.name);

	add_slice(overview, *lane, name_number(overview, name, "range"), span);
}

static void add_reading(struct overview *overview, const struct span *span,
			const struct index_key *key, struct overview_series like, uint64_t ticks,
			double value)
{
	if (overview->series.count - overview->sensor_series == MAX_SERIES &&
	    !index_find(&overview->rank.places, key)) {
		overview->lacks_series = true;
		return;
	}

	uint32_t *number = index_get(&overview->rank.places, key);

	if (!*number) {
		USE_ARENA(NULL);

		ARRAY_APPEND(overview->series,
			     (struct overview_series){ owner_of(overview, span),
						       keep_text(like.title),
						       keep_text(like.detail), like.is_bytes,
						       allocate(sizeof(struct curve)), NULL });
		*number = (uint32_t)overview->series.count;
	}
	curve_add(overview->series.items[*number - 1].curve, ns_of(overview, ticks), value);
}

#define PRIORITIES 4

/* The lower, the sooner it gets a row. A level that never changed gets none. */
static unsigned priority_of(const struct sensor *sensor)
{
	if (!strcmp(sensor->source, HOST_SOURCE) || sensor->part != PART_NONE)
		return 0;
	if (!sensor->accumulates && sensor->totals.least == sensor->totals.most)
		return PRIORITIES;
	if (sensor->unit == SENSOR_PERCENT)
		return 1;
	return sensor->unit == SENSOR_BYTES || sensor->unit == SENSOR_JOULES ? 2 : 3;
}

static void add_sensor_series(struct overview *overview, const struct sensor *sensor)
{
	const struct run *run = overview->rank.trace->run;
	USE_ARENA(NULL);
	struct sensor_track track = sensor_track_of(sensor);

	ARRAY_APPEND(
		overview->series,
		(struct overview_series){
			.owner.rank = run->description.rank,
			.title = keep_text(track.name),
			.detail = keep_text(sensor->device[0] ? format_text("%s %s", sensor->source,
									    sensor->device)
							      : sensor->source),
			.curve = allocate(sizeof(struct curve)),
			.unit = track.unit });
	overview->rank.sensor_series[sensor - run->sensors.all.items] = overview->series.count;
	overview->sensor_series++;
}

static void choose_sensors(struct overview *overview)
{
	const struct trace *trace = overview->rank.trace;
	size_t left =
		MAX(MAX_SENSOR_SERIES / MAX(overview->job->unread.count, 1), LEAST_SENSOR_SERIES);

	for (unsigned priority = 0; priority < PRIORITIES; priority++)
		FOR_EACH (sensor, trace->run->sensors.all) {
			if (priority_of(sensor) != priority ||
			    !sensor_has_track(sensor, trace->shown))
				continue;
			overview->lacks_series |= !left;
			if (left) {
				add_sensor_series(overview, sensor);
				left--;
			}
		}
}

static void add_sensor_reading(struct overview *overview, const struct span *span)
{
	size_t number = overview->rank.sensor_series[span->reading.number];

	if (number)
		curve_add(overview->series.items[number - 1].curve,
			  ns_of(overview, span_reading_start(span)),
			  span->reading.value * sensor_track_scale(span->reading.sensor));
}

static bool add_span(void *state, const struct span *span)
{
	struct overview *overview = state;

	if (span->kind == SPAN_CALL)
		add_call(overview, span);
	else if (span->kind == SPAN_COMMAND)
		add_command(overview, span);
	else if (span->kind == SPAN_RANGE)
		add_range(overview, span);
	else if (SPAN_BIT(span->kind) & READING_SPANS)
		add_sensor_reading(overview, span);
	else if (span->kind == SPAN_ALLOCATION && span->state != SPAN_UNFINISHED)
		add_reading(overview, span,
			    INDEX_KEY(NULL, SPAN_ALLOCATION, span->pid, span->allocation.subdevice),
			    (struct overview_series){ .title = "Device memory",
						      .detail = span->allocation.device_name,
						      .is_bytes = true },
			    span->state == SPAN_OPENING ? span->start : span->end,
			    (double)span->allocation.held);
	else if (span->kind == SPAN_VALUE && span->value.is_number)
		add_reading(overview, span, INDEX_KEY(span->name, SPAN_VALUE, span->pid),
			    (struct overview_series){ .title = span->name, .detail = "printed" },
			    span->start, span->value.number);
	return true;
}

/* A large job shows ranks that are evenly spread, with its first and its last. */
static bool shows_next_rank(struct overview *overview)
{
	uint64_t ranks = overview->job->unread.count;
	uint64_t place = overview->ranks_seen++;

	return ranks <= MAX_RANKS_SHOWN ||
	       place >= overview->ranks_shown * (ranks - 1) / (MAX_RANKS_SHOWN - 1);
}

struct span_consumer overview_begin_rank(struct overview *overview, const struct trace *trace)
{
	unsigned lasting = SPAN_BIT(SPAN_RANGE) | SPAN_BIT(SPAN_ALLOCATION);
	unsigned others =
		SPAN_BIT(SPAN_CALL) | SPAN_BIT(SPAN_COMMAND) | SPAN_BIT(SPAN_VALUE) | READING_SPANS;

	if (!shows_next_rank(overview))
		return (struct span_consumer){ 0, 0, add_span, overview };
	if (!overview->ranks_shown++) {
		USE_ARENA(NULL);

		overview->slices = slices_start(MAX_GROUPS, MAX_LANES);
	}
	overview->rank = (struct rank_reading){
		.trace = trace,
		.start_ns = run_clock_start_in_job_ns(&trace->clock, overview->job->start_ns),
		.threads.size = sizeof(struct thread_lanes),
		.call_names = allocate(trace->schema.events.count * sizeof(uint32_t)),
		.places.value_size = sizeof(uint32_t),
		.sensor_series = allocate(trace->run->sensors.all.count * sizeof(size_t)),
	};
	choose_sensors(overview);
	return (struct span_consumer){ lasting | others, lasting, add_span, overview };
}

static json_t *row_to_json(struct owner owner, const char *title, const char *detail,
			   long name_size)
{
	return json_pack(
		"{sI sI so so so}", "rank", (json_int_t)owner.rank, "pid", (json_int_t)owner.pid,
		"program", markup_string(owner.program ? owner.program : "", name_size), "title",
		markup_string(title, name_size), "detail", markup_string(detail, name_size));
}

/* Five numbers for each group: its start after the one before, its length, its name, how many
 * slices it has, and their time if they are several. */
static void add_groups(json_t *lanes, json_t *names, const struct overview *overview,
		       long name_size)
{
	size_t *places = allocate(overview->names.count * sizeof(*places)); /* in `names`, from 1 */
	const struct slice_group *before = NULL;

	FOR_EACH (group, overview->slices.groups) {
		const struct slice_name *name = &overview->names.items[group->name];
		json_t *numbers = json_object_get(json_array_get(lanes, group->lane), "groups");

		if (!places[group->name]) {
			json_array_append_new(names, json_pack("[os]",
							       markup_string(name->text, name_size),
							       name->colour));
			places[group->name] = json_array_size(names);
		}

		uint64_t five[] = {
			group->start - (before && before->lane == group->lane ? before->start : 0),
			group->end - group->start, places[group->name] - 1, group->count,
			group->count > 1 ? group->busy : 0
		};

		for (size_t i = 0; i < COUNT_OF(five); i++)
			json_array_append_new(numbers, markup_number(five[i]));
		before = group;
	}
}

json_t *overview_to_json(struct overview *overview, size_t divisor, long name_size)
{
	bool has_points = false;

	FOR_EACH (each, overview->series)
		has_points |= each->curve->count > 0;
	if (!overview->lanes.count && !has_points)
		return NULL;

	json_t *root = json_pack("{s[] s[] s[] sb}", "lanes", "names", "series", "lacksSeries",
				 overview->lacks_series);
	json_t *lanes = json_object_get(root, "lanes");

	FOR_EACH (lane, overview->lanes) {
		json_t *object = row_to_json(lane->owner, lane->title, lane->detail, name_size);

		json_set_number(object, "kind", lane->kind);
		json_set_number(object, "depth", lane->depth);
		json_member(object, "groups", json_array);
		json_array_append_new(lanes, object);
	}
	slices_reduce(&overview->slices, MAX_GROUPS / divisor);
	add_groups(lanes, json_object_get(root, "names"), overview, name_size);
	FOR_EACH (each, overview->series) {
		if (!each->curve->count)
			continue;

		json_t *object = row_to_json(each->owner, each->title, each->detail, name_size);

		if (each->unit)
			json_set_text(object, "unit", each->unit);
		json_object_set_new(object, "isBytes", json_boolean(each->is_bytes));
		json_object_set_new(object, "points",
				    curve_to_json(each->curve, CURVE_POINTS / divisor));
		json_array_append_new(json_object_get(root, "series"), object);
	}
	json_set_number(root, "joined", overview->slices.joined_ns);
	json_set_number(root, "ranksShown", overview->ranks_shown);
	return root;
}
