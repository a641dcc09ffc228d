/* Follows the run's processes through the kernel's records,
 * and counts each sample under its stack. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/record/samplers/cpu/address_space.h"
#include "xprof/record/samplers/cpu/queue.h"
#include "xprof/record/samplers/cpu/repeats.h"
#include "xprof/record/samplers/sampler.h"

#define LONGEST_PAUSE_NS 20000000
/* A record's time is read a little before it can be seen. */
#define ORDER_MARGIN_NS 2000000
/* Past this many frames in all, new stacks count as one. */
#define MAX_FRAMES (4u << 20)

struct sampled_process {
	struct address_space space;
	unsigned threads;
	bool is_on;
	uint64_t switched_ns;
};

struct task_record {
	struct perf_event_header header;
	uint32_t pid, parent_pid;
};

struct map_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, size, file_offset;
	char path[];
};

struct lost_record {
	struct perf_event_header header;
	uint64_t id, count;
};

static struct {
	struct sampled_run run;
	FILE *each; /* NULL unless the run keeps a trace */
	struct index processes, stacks;
	ARRAY(struct raw_stack *) all_stacks;
	size_t frames;
	/* The last --control. */
	uint64_t control_ns;
	bool control_is_start;
	uint64_t filled_ns;
	struct sample_counts counts;
} sampler = { .processes = { .value_size = sizeof(struct sampled_process) },
	      .stacks = { .value_size = sizeof(struct raw_stack) } };

static struct sampled_process *process_with(uint32_t pid)
{
	return index_get_by_word(&sampler.processes, pid);
}

static bool switch_is_on(const struct sampled_process *process)
{
	return sampler.control_ns > process->switched_ns ? sampler.control_is_start
							 : process->is_on;
}

static struct raw_stack *stack_of(struct sampled_process *process,
				  const struct sample_record *sample)
{
	const struct unwound *unwound = address_space_unwind(&process->space, sample);
	const struct raw_frame *frames = unwound->frames;
	uint64_t id = unwound->id;
	size_t count = unwound->count;

	if (sampler.frames > MAX_FRAMES && !index_find(&sampler.stacks, INDEX_KEY(NULL, id))) {
		id = OTHER_STACKS_ID;
		count = 0;
	}

	struct raw_stack *stack = index_get_by_word(&sampler.stacks, id);

	if (!stack->id) {
		*stack = (struct raw_stack){ id, 0, count,
					     memcpy(allocate(count * sizeof(*frames)), frames,
						    count * sizeof(*frames)) };
		sampler.frames += count + 1;
		ARRAY_APPEND(sampler.all_stacks, stack);
	}
	repeats_remember(&process->space, sample, unwound, stack);
	return stack;
}

static void count_sample(const struct sample_record *sample)
{
	const struct schedule *schedule = &sampler.run.control->schedule;
	struct sampled_process *process = process_with(sample->pid);

	if (!switch_is_on(process) || sample->ns < schedule->opens_ns ||
	    (schedule->closes_ns && sample->ns >= schedule->closes_ns))
		return;

	struct raw_stack *stack = repeats_find(&process->space, sample);

	if (!stack)
		stack = stack_of(process, sample);
	stack->samples++;
	sampler.counts.taken++;
	if (sampler.each)
		fwrite(&(struct stored_sample){ sample->ns, stack->id, sample->pid, sample->tid },
		       sizeof(struct stored_sample), 1, sampler.each);
}

static void follow_task(const struct task_record *task)
{
	struct sampled_process *process = process_with(task->pid);

	if (task->header.type == PERF_RECORD_EXIT) {
		if (process->threads && !--process->threads)
			address_space_clear(&process->space);
	} else if (task->pid == task->parent_pid) {
		process->threads++;
	} else {
		const struct sampled_process *parent = process_with(task->parent_pid);

		address_space_clear(&process->space);
		*process = (struct sampled_process){ .threads = 1,
						     .is_on = parent->is_on,
						     .switched_ns = parent->switched_ns };
		address_space_copy(&process->space, &parent->space);
	}
}

static void follow_exec(uint32_t pid)
{
	const struct record_settings *settings = sampler.run.settings;
	bool starts_paused =
		settings->start_paused || scope_has(&settings->scope, GLOB_CAPTURE_RANGE);
	struct sampled_process *process = process_with(pid);

	address_space_clear(&process->space);
	*process = (struct sampled_process){ .threads = 1, .is_on = !starts_paused };
}

static void follow_switch(const struct switch_record *record)
{
	if (record->end.pid == EVERY_PROCESS) {
		sampler.control_ns = record->end.ns;
		sampler.control_is_start = record->on;
	} else {
		process_with(record->end.pid)->is_on = record->on;
		process_with(record->end.pid)->switched_ns = record->end.ns;
	}
}

static uint64_t pause_ns(void)
{
	return rings_life_ns() / 4 < LONGEST_PAUSE_NS ? rings_life_ns() / 4 : LONGEST_PAUSE_NS;
}

static void fill_queue(void)
{
	sampler.filled_ns = clock_monotonic_ns();
	queue_fill(sampler.run.switches);
}

static void follow(const struct perf_event_header *record)
{
	const struct map_record *map = (const void *)record;

	if (record->type == PERF_RECORD_SAMPLE)
		count_sample((const void *)record);
	else if (record->type == PERF_RECORD_MMAP)
		address_space_map(&process_with(map->pid)->space, map->start, map->size,
				  map->file_offset, map->path);
	else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT)
		follow_task((const void *)record);
	else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
		follow_exec(map->pid);
	else if (record->type == RECORD_SWITCH)
		follow_switch((const void *)record);
	else if (record->type == PERF_RECORD_LOST)
		sampler.counts.lost += ((const struct lost_record *)record)->count;
	else if (record->type == PERF_RECORD_THROTTLE)
		sampler.counts.was_throttled = true;
}

/* The rings are small, and must not wait for a long queue. */
static void follow_while_running(const struct perf_event_header *record)
{
	follow(record);
	if (clock_monotonic_ns() - sampler.filled_ns > pause_ns())
		fill_queue();
}

static const char *path_in_run(const char *name)
{
	return format_text("%s/%s", sampler.run.directory, name);
}

static const char *make_files(void)
{
	if (!samplers_keep_each(sampler.run.settings))
		return NULL;

	int each =
		open(path_in_run(RUN_SAMPLES_FILE), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	sampler.each = each < 0 ? NULL : fdopen(each, "w");
	return sampler.each ? NULL
			    : format_text("cannot make '%s': %s", path_in_run(RUN_SAMPLES_FILE),
					  strerror(errno));
}

/* The kernel samples every child of iprof from its exec on. */
static bool start_sampling(const struct sampled_run *run)
{
	const char *problem = rings_open(run->settings->sample_hz);

	sampler.run = *run;
	if (!problem && (problem = make_files()))
		rings_close();
	if (problem) {
		say("the CPU is not sampled: %s", problem);
		run->description->sample_hz = 0;
	}
	return !problem;
}

/* Each process's unwinder keeps its libraries open. The application has its own limit by now. */
static void allow_more_descriptors(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static uint64_t take_samples(void)
{
	if (!sampler.filled_ns)
		allow_more_descriptors();
	fill_queue();
	queue_visit(sampler.filled_ns - ORDER_MARGIN_NS, follow_while_running);

	uint64_t spent = clock_monotonic_ns() - sampler.filled_ns;

	return spent < pause_ns() ? pause_ns() - spent : 1;
}

static void stop_sampling(UNUSED const struct rusage *usage)
{
	fill_queue();
	rings_ask_for_losses();
	fill_queue();
	rings_close();
	queue_visit(UINT64_MAX, follow);
	if (sampler.each)
		fclose(sampler.each);
	sampler.counts.lost += queue_losses().samples;
	sampler.counts.missed_switches = queue_losses().switches;
	sampler.run.description->samples = sampler.counts;
	FOR_EACH (stack, sampler.all_stacks)
		ARRAY_APPEND(*sampler.run.stacks, **stack);
}

const struct sampler iprof_cpu_sampler = { .start = start_sampling,
					   .sample = take_samples,
					   .stop = stop_sampling };
