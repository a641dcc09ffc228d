/* What a launcher's environment says about this process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct membership {
	const char *launcher;
	const char *id;	    /* the same in all ranks of one launch; NULL outside a job */
	bool id_is_given;   /* by the user, who may give it again */
	const char *launch; /* tells two launches with one id apart, on this node; or NULL */
	bool needs_signal;  /* to end the job, if a rank gives up before MPI_Init */
	uint32_t rank;
	uint32_t size; /* 0 if the launcher does not say */
};

/* A process that no launcher started is rank 0 of 1.
 * Ends iprof if one of its own variables is bad. */
struct membership launcher_identify(void);
/* For `iprof -- mpirun ...` */
void launcher_warn_about(const char *command);
