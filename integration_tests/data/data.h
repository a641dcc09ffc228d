/* Memory, transfers and builds through each API, for the rules about data. */
#pragma once

#include "integration_tests/helpers/scenario.h"

void data_open(void);
void *data_allocate(size_t bytes);
void data_free(void *memory);
void *data_allocate_pinned(size_t bytes);
/* Neither waits. */
void data_upload(void *memory, const void *host, size_t bytes);
void data_download(void *host, void *memory, size_t bytes);
/* Device work that only reads the memory, and work that changes its first word. */
void data_use(void *memory);
void data_change(void *memory);
void data_wait(void);
/* Each replaces what the two above launch: with the same source, or only a new kernel object. */
void data_build(void);
void data_make_kernel(void);

/* What only one API has. It ends with an empty entry. */
extern const struct scenario own_scenarios[];

/* No two of its words are the same, nor two of its results. */
void *distinctive_data(size_t bytes);
