/* Stands in front of the runtime's function WAIT, and runs the program's code inside that call. */
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define TEXT(name) #name
#define NAME_OF(name) TEXT(name)

/* It runs once. */
__thread void (*inside_next_wait)(void);

int WAIT(void *queue, uint64_t timeout);

int WAIT(void *queue, uint64_t timeout)
{
	void (*inside)(void) = inside_next_wait;

	inside_next_wait = NULL;
	if (inside)
		inside();
	return ((__typeof__(&WAIT))dlsym(RTLD_NEXT, NAME_OF(WAIT)))(queue, timeout);
}
