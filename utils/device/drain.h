/* Gives unfinished commands a short, fixed time to finish when the process exits. */
#pragma once

/* Call after each submission, without the tracer's lock. */
void drain_expect_work(void);
void drain(void);
/* After the program's own destructors, and before those of its libraries. */
void drain_for_the_last_time(void);
