/* Puts the tracer's fork handlers around everybody else's. */
#pragma once

/* lifecycle.c has these. The first runs after all other handlers, and the next two before them. */
void before_fork(void);
void after_fork_in_parent(void);
void after_fork_in_child(void);
/* Before and after all other handlers, when the allocator is not locked. */
void at_start_of_fork(void);
void at_end_of_fork_in_child(void);
/* Just before the handler of an allocator other than glibc's. */
void before_allocator_locks(void);

/* Unless another library's pthread_atfork() has already brought that about. */
void fork_handlers_register(void);
