/* A made-up API with one device and one queue.
 * It plays the vendor's header for the example backend. */
#pragma once

#include <stdint.h>

typedef struct abacus_job_state *abacus_job;
typedef enum { ABACUS_OK, ABACUS_NOT_READY, ABACUS_INVALID, ABACUS_ABSENT } abacus_status;

/* Starts a job, which takes a microsecond for each bead. Its handle is valid for ever. */
abacus_status abacusSubmit(const char *name, unsigned beads, abacus_job *job);
/* Waits for all jobs. */
abacus_status abacusWait(void);
/* Nanoseconds on the device's clock. */
abacus_status abacusGetTimes(abacus_job job, uint64_t *start, uint64_t *end);
