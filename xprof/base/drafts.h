/* A draft is a hidden file beside its destination, which it replaces once it is whole. One that is
 * left when iprof exits or is interrupted is removed. The functions set errno when they fail. */
#pragma once

#include <stdbool.h>

/* Returns its descriptor, or -1. It has the permissions of the destination, if that exists. */
int draft_create(const char *destination, const char **draft);
/* Either way the draft is gone afterwards. */
bool draft_publish(const char *draft, const char *destination);
void draft_remove(const char *draft);
/* Safe in a signal handler. */
void drafts_remove_all(void);
