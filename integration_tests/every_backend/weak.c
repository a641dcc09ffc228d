/* Says, from a constructor, whether weak references to FUNCTION, in code and in data, are NULL. */
#include <stdio.h>

__attribute__((weak)) int FUNCTION(void);

static int (*const volatile in_data)(void) = FUNCTION;

__attribute__((constructor)) static void probe(void)
{
	printf("in code: %d, in data: %d\n", FUNCTION != NULL, in_data != NULL);
}

int run_case(void);

int run_case(void)
{
	return 0;
}

int main(void)
{
	return run_case();
}
