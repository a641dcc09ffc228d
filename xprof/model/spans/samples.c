/* The CPU's samples, which iprof stores in a file of their own, merged in among the events. */
#include <errno.h>

#include "xprof/model/spans/reader.h"

static void read_sample(struct span_reader *reader)
{
	const struct run_clock *clock = &reader->trace->clock;
	struct span *span = &reader->next_sample;
	struct stored_sample sample;

	span->end = UINT64_MAX;
	if (!reader->samples || !spans_are_wanted(reader, SPAN_SAMPLE) ||
	    !fread(&sample, sizeof(sample), 1, reader->samples))
		return;
	span->sample_ns = sample.ns - clock->start.ns;
	span->start = span->end = run_clock_ticks(clock, span->sample_ns);
	span->pid = sample.pid;
	span->tid = sample.tid;
	span->stack = sample.stack;
	reader->sample_count++;
}

void spans_begin_samples(struct span_reader *reader)
{
	struct run *run = reader->trace->run;

	/* With a ring, samples are only counted. */
	if (spans_are_wanted(reader, SPAN_SAMPLE) && run->description.samples.taken &&
	    !run->description.ring_bytes) {
		reader->samples = fopen(format_text("%s/" RUN_SAMPLES_FILE, run->directory), "re");
		if (!reader->samples)
			run_note_damage(run, RUN_SAMPLES_FILE, strerror(errno));
	}
	reader->next_sample = (struct span){ .kind = SPAN_SAMPLE, .backend = "", .name = "" };
	read_sample(reader);
}

void spans_give_samples_before(struct span_reader *reader, uint64_t ticks)
{
	for (; reader->next_sample.end < ticks; read_sample(reader))
		if (spans_window_has(reader, reader->next_sample.pid, reader->next_sample.end))
			spans_give(reader, &reader->next_sample);
}

void spans_end_samples(struct span_reader *reader)
{
	struct run *run = reader->trace->run;

	if (!reader->samples)
		return;
	spans_give_samples_before(reader, UINT64_MAX);
	if (spans_are_wanted(reader, SPAN_SAMPLE) &&
	    reader->sample_count < run->description.samples.taken)
		run_note_damage(run, RUN_SAMPLES_FILE, "it is cut short");
	fclose(reader->samples);
}
