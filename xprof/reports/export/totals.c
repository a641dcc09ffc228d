/* The tally and the notes, which a run has also without a trace. */
#include "xprof/reports/export/state.h"

static int by_pid(const void *left, const void *right)
{
	return COMPARE(((const struct measure *)left)->thread->process->pid,
		       ((const struct measure *)right)->thread->process->pid);
}

void export_add_tally(struct exporter *exporter, const struct run *run)
{
	const struct job_data *job = exporter->request->job;
	/* Commands have their shapes in columns, and must join with the tally by name. */
	struct view view = { .kernel_verbose = exporter->request->view->kernel_verbose &&
					       !job->reading.needs_trace };
	struct run process = *run;
	ARRAY(struct measure) all = { 0 };

	FOR_EACH (measure, run->measures)
		ARRAY_APPEND(all, *measure);
	ARRAY_SORT(all, by_pid);
	for (size_t start = 0, end = 0; start < all.count; start = end) {
		while (end < all.count && !by_pid(&all.items[start], &all.items[end]))
			end++;
		process.measures = (__typeof__(process.measures)){ all.items + start, end - start };

		struct tally tally = tally_build(&process, job->reading.shown, &view);

		FOR_EACH (table, tally.tables)
			sql_tally_add(exporter->tally, table, run->description.rank,
				      all.items[start].thread->process->pid);
	}
}

static void add_note(struct exporter *exporter, const struct note *note, int64_t rank)
{
	DATABASE_RUN(exporter->database, "INSERT INTO notes VALUES (?, NULL, ?, ?)",
		     SQL_INTEGER(rank), SQL_TEXT(note_code(note)), SQL_TEXT(note_sentence(note)));
}

void export_add_notes(struct exporter *exporter)
{
	const struct job_data *job = exporter->request->job;

	FOR_EACH (each, job->notes.all) {
		if (!each->ranks.count)
			add_note(exporter, each,
				 job->is_single ? job->whole->description.rank : SQL_NULL);
		FOR_EACH_RANK (rank, &each->ranks)
			add_note(exporter, each, rank);
	}
}
