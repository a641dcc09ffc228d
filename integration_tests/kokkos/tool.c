/* A user's own Kokkos tool. */
#include <stdio.h>

void kokkosp_profile_event(const char *name)
{
	printf("tool: %s\n", name);
}

/* The dynamic linker would bind this call to a preloaded function of the same name. */
void kokkosp_push_profile_region(const char *name)
{
	kokkosp_profile_event(name);
}
