#include <malloc.h>
#include <string.h>

#include "unit_tests/unit.h"
#include "xprof/model/job/job_data.h"
#include "xprof/model/measures/measures.h"

#ifndef SOURCE_DIRECTORY
#define SOURCE_DIRECTORY "."
#endif
#define FROZEN SOURCE_DIRECTORY "/integration_tests/frozen"

static struct job_data *read_job(const char *directory)
{
	static const struct view view = { .kernel_verbose = true }; /* no summary was made for it */
	const char *problem;
	struct job_data *job = job_data_open(directory, &problem);

	assert_non_null(job);
	assert_null(job_data_begin(
		job,
		&(struct job_reading){ .shown = job->whole->description.backends, .view = &view }));
	for (struct run *run; (run = job_data_next_rank(job)); job_data_add_rank(job, run))
		measure_run(run);
	job_data_end(job);
	assert_int_equal(job->whole->damage.count, 0);
	return job;
}

static void assert_calls(const struct job_data *job, const char *longest, uint64_t calls)
{
	const struct table *host = &job->tally.tables.items[0];

	assert_string_equal(host->rows.items[0].name, longest);
	assert_int_equal(host->total.cells[host->kind->columns.items[0]->cell], calls);
}

TEST(a_run_and_a_job_can_be_open_at_once)
{
	struct job_data *single = read_job(FROZEN "/format-1/run");
	struct job_data *job = read_job(FROZEN "/format-2/run");

	assert_calls(single, "clBuildProgram", 65);
	job_data_free(single);
	assert_calls(job, "clEnqueueNDRangeKernel", 12);
	assert_int_equal(job->merge.ranks.count, 2);
	job_data_free(job);
}

TEST(freeing_gives_the_memory_back)
{
#if __GLIBC_PREREQ(2, 33)
	job_data_free(read_job(FROZEN "/format-2/run"));

	size_t before = mallinfo2().uordblks;

	for (int i = 0; i < 50; i++)
		job_data_free(read_job(FROZEN "/format-2/run"));
	/* One arena that was not freed each time would be 3 MB. */
	assert_true(mallinfo2().uordblks < before + 200000);
#else
	skip();
#endif
}

TEST(a_directory_that_is_no_run_gives_an_error)
{
	const char *problem;

	assert_null(job_data_open(FROZEN "/absent", &problem));
	assert_non_null(strstr(problem, "No such file"));
	assert_null(job_data_open(FROZEN, &problem));
	assert_non_null(strstr(problem, "is not a run"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_run_and_a_job_can_be_open_at_once),
		cmocka_unit_test(freeing_gives_the_memory_back),
		cmocka_unit_test(a_directory_that_is_no_run_gives_an_error),
	};

	mallopt(M_PERTURB, 0xa5); /* so that a use of freed memory shows */
	return cmocka_run_group_tests(tests, NULL, NULL);
}
