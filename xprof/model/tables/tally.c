#include "xprof/model/tables/tally.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/model/tables/kinds.h"

const char *const direction_names[] = { "other", "h2d", "d2h", "d2d" };

/* A measure with its place in the tally. */
struct entry {
	const struct measure *measure;
	const struct backend_choice *backend;
	const char *name;
	int level;
	bool extended;
	uint64_t timed_bytes, timed_ns; /* of traffic */
};

typedef ARRAY(struct entry) entry_list;
typedef int entry_order(const void *left, const void *right);

static const struct measure *measure_of(const void *entry)
{
	return ((const struct entry *)entry)->measure;
}

static int by_host(const void *left, const void *right)
{
	return strcmp(measure_of(left)->thread->process->hostname,
		      measure_of(right)->thread->process->hostname);
}

static int by_process(const void *left, const void *right)
{
	return by_host(left, right)
		       ?: COMPARE(measure_of(left)->thread->process->pid,
				  measure_of(right)->thread->process->pid);
}

static int by_thread(const void *left, const void *right)
{
	return by_process(left, right)
		       ?: COMPARE(measure_of(left)->thread->tid, measure_of(right)->thread->tid);
}

/* Records that several threads shared all have tid 0, and each has its own count. */
static int by_thread_record(const void *left, const void *right)
{
	const struct thread *a = measure_of(left)->thread;
	const struct thread *b = measure_of(right)->thread;
	int order = by_thread(left, right);

	return order || a->tid ? order : COMPARE((uintptr_t)a, (uintptr_t)b);
}

/* A handle means something only in its own process. */
static int by_device(const void *left, const void *right)
{
	return by_process(left, right)
		       ?: COMPARE(measure_of(left)->device->handle,
				  measure_of(right)->device->handle);
}

static int by_subdevice(const void *left, const void *right)
{
	return by_device(left, right)
		       ?: COMPARE(measure_of(left)->device->subdevice_handle,
				  measure_of(right)->device->subdevice_handle);
}

static int by_table(const void *left, const void *right)
{
	const struct entry *a = left;
	const struct entry *b = right;
	int order =
		COMPARE(a->measure->section, b->measure->section) ?: COMPARE(b->level, a->level);

	if (order || !a->extended)
		return order;
	if (a->measure->section == SECTION_DEVICE)
		return by_thread(a, b) ?: by_subdevice(a, b);
	return by_thread(a, b);
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct entry *)left)->name, ((const struct entry *)right)->name);
}

static uint64_t count_distinct(entry_list entries, entry_order *order)
{
	uint64_t count = 0;

	ARRAY_SORT(entries, order);
	FOR_EACH (entry, entries)
		if (entry == entries.items || order(entry - 1, entry))
			count += order == by_thread_record ? entry->measure->thread->count : 1;
	return count;
}

static void add(struct table *table, struct row *row, const struct entry *entry)
{
	const struct measure *measure = entry->measure;
	const struct statistics *numbers = &measure->statistics;
	uint64_t cells[MEASURE_CELLS] = {
		[CELL_CALLS] = numbers->calls,
		[CELL_FAILED] = numbers->errors,
		[CELL_TOTAL] = numbers->total,
		[CELL_MIN] = numbers->min,
		[CELL_MAX] = numbers->max,
		[CELL_DEVICE_NS] = measure->device_ns,
		[CELL_PROCESS_DEVICE_NS] =
			measure->is_started ? measure->device_ns + measure->other_threads_ns : 0,
		[CELL_IS_STARTED] = measure->is_started,
		[CELL_KIND] = measure->has_kind ? measure->kind + 1 : 0,
		[CELL_QUEUED] = measure->queued,
		[CELL_TIMED_BYTES] = entry->timed_bytes,
		[CELL_TIMED_NS] = entry->timed_ns,
	};
	const struct row added = { .cells = cells,
				   .errors = measure->errors,
				   .distribution = measure->distribution };

	cells[CELL_BY_DIRECTION + measure->direction] = numbers->total;
	row_merge(table->kind, row, &added);
	row_merge(table->kind, &table->total, &added);
}

static void set_rank(struct row *row, uint32_t rank)
{
	row->cells[CELL_RANKS] = 1;
	row->cells[CELL_RANK_MIN] = row->cells[CELL_RANK_MAX] = row->cells[CELL_TOTAL];
	row->cells[CELL_MAX_RANK] = rank;
	/* Ranks have no common clock, so a job's first is the longest of theirs. */
	row->distribution.first_start = 0;
}

static const char *backend_titles(entry_list entries, backend_list shown)
{
	const char *titles = "";

	FOR_EACH (backend, shown) {
		bool present = false;

		FOR_EACH (entry, entries)
			present |= entry->backend == backend;
		if (present)
			titles = join_text(titles, ",", format_text("BACKEND_%s", backend->title));
	}
	return titles;
}

static bool has_device_times(const struct run *run)
{
	return (run->description.device_timing || !run->described) &&
	       !(run->is_from_events && run->dropped_packets);
}

static struct table make_table(const struct run *run, entry_list entries, backend_list shown)
{
	const struct entry first = entries.items[0];
	enum section section = first.measure->section;
	struct table table = table_start(kind_numbered(section));
	struct row *row = NULL;

	table.level = first.level;
	table.backends = backend_titles(entries, shown);
	table.has_optional_columns = section == SECTION_RANGES && has_device_times(run);
	if (first.extended) {
		table.thread = first.measure->thread;
		table.device = first.measure->device;
		table.thread_name =
			run_thread_name(run, table.thread->process->pid, table.thread->tid);
	}
	table.hosts = count_distinct(entries, by_host);
	table.processes = count_distinct(entries, by_process);
	table.threads = count_distinct(entries, by_thread_record);
	if (section == SECTION_DEVICE) {
		table.devices = count_distinct(entries, by_device);
		table.subdevices = count_distinct(entries, by_subdevice);
	}
	ARRAY_SORT(entries, by_name);
	FOR_EACH (entry, entries) {
		if (!row || by_name(entry - 1, entry))
			row = table_append(&table, entry->name);
		add(&table, row, entry);
	}
	FOR_EACH (each, table.rows)
		set_rank(each, run->description.rank);
	set_rank(&table.total, run->description.rank);
	table_sort(&table);
	return table;
}

const char *tally_row_name(const char *name)
{
	return strcmp(name + strspn(name, "_"), "Total") ? name : format_text("_%s", name);
}

static const char *row_name(const struct measure *measure, bool with_shape)
{
	const struct launch_shape *shape = measure->shape;
	const char *name = measure->name;

	if (with_shape && shape)
		return format_text("%s[{%" PRIu64 ",%" PRIu64 ",%" PRIu64 "}, {%" PRIu64 ",%" PRIu64
				   ",%" PRIu64 "}]",
				   name, shape->global[0], shape->global[1], shape->global[2],
				   shape->local[0], shape->local[1], shape->local[2]);
	return tally_row_name(name);
}

static struct index_key key_of_transfers(const struct entry *entry)
{
	const struct thread *thread = entry->extended ? entry->measure->thread : NULL;

	return (struct index_key){ { (uintptr_t)entry->backend, (uintptr_t)thread },
				   entry->measure->name };
}

/* A transfer's command and its traffic have one name. One entry of that traffic gets their times.
 */
static void time_traffic(entry_list entries)
{
	struct index traffic = { .value_size = sizeof(struct entry *) };

	FOR_EACH (entry, entries) {
		struct index_key key = key_of_transfers(entry);

		if (entry->measure->section == SECTION_TRAFFIC)
			*(struct entry **)index_get(&traffic, &key) = entry;
	}
	FOR_EACH (entry, entries) {
		const struct measure *commands = entry->measure;
		struct index_key key = key_of_transfers(entry);
		struct entry **found = commands->has_kind && commands->kind == COMMAND_TRANSFER
					       ? index_find(&traffic, &key)
					       : NULL;

		if (found) {
			(*found)->timed_bytes += commands->timed_bytes;
			(*found)->timed_ns += commands->statistics.total;
		}
	}
}

struct tally tally_build(const struct run *run, backend_list shown, const struct view *view)
{
	struct tally tally = { 0 };
	entry_list entries = { 0 };

	FOR_EACH (measure, run->measures) {
		const struct backend_choice *backend = backends_shown(shown, measure->backend);

		if (backend)
			tally.untimed_commands += measure->untimed;
		if (backend && measure->statistics.calls)
			ARRAY_APPEND(entries,
				     (struct entry){
					     .measure = measure,
					     .backend = backend,
					     .name = row_name(measure, view->kernel_verbose),
					     .level = kind_numbered(measure->section)->has_levels
							      ? backend->level
							      : 0,
					     .extended = view->extended,
				     });
	}
	time_traffic(entries);
	tally.processes = count_distinct(entries, by_process);
	ARRAY_SORT(entries, by_table);
	for (size_t start = 0, end = 0; start < entries.count; start = end) {
		while (end < entries.count && !by_table(&entries.items[start], &entries.items[end]))
			end++;
		ARRAY_APPEND(
			tally.tables,
			make_table(run, (entry_list){ entries.items + start, end - start }, shown));
	}
	return tally;
}
