/* A program that knows ITT and not iprof. */
#include <ittnotify.h>

#include "integration_tests/work/work.h"

int main(void)
{
	/* ITT makes these itself, before it loads a collector. */
	__itt_domain *early = __itt_domain_create("Solver");
	__itt_string_handle *step = __itt_string_handle_create("step");

	work_open();
	__itt_task_begin(early, __itt_null, __itt_null, step);

	__itt_domain *late = __itt_domain_create("Late");
	__itt_domain *again = __itt_domain_create("Solver");
	__itt_id id = __itt_id_make(&id, 1);

	work_launch(SAXPY);
	__itt_task_begin_overlapped(late, id, __itt_null, __itt_string_handle_create("overlapped"));
	__itt_task_end(again);
	work_launch(SCALE);
	__itt_task_end_overlapped(late, id);
	__itt_marker(late, __itt_null, step, __itt_scope_task);
	__itt_thread_set_name("main");
	__itt_counter_inc(__itt_counter_create("count", "Late"));

	__itt_pause();
	__itt_task_begin(late, __itt_null, __itt_null, __itt_string_handle_create("paused"));
	work_launch(PLAIN);
	__itt_resume();
	__itt_task_end(late);
	work_wait();
	puts("done");
	return 0;
}
