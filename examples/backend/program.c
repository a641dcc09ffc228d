/* Three jobs that are waited for, one that is refused, and one that never finishes. */
#include "examples/backend/abacus.h"

int main(void)
{
	abacus_job job;

	abacusSubmit("add", 2, &job);
	abacusSubmit("add", 3, &job);
	abacusSubmit("carry", 10, &job);
	abacusSubmit("nothing", 0, &job);
	abacusWait();
	return abacusSubmit("forgotten", 1, &job);
}
