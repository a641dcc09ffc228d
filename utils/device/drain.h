/* Gives unfinished commands a short, fixed time to finish when the process exits. */
#pragma once

/* Call after each submission, without the tracer's lock. */
void drain_expect_work(void);
void drain(void);
