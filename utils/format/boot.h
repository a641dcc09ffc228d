/* Tells the node that iprof runs on from others, which a launcher may give its environment. */
#pragma once

#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

/* The same in every container of a node. 0 if it cannot be read. */
static inline uint64_t boot_identity(void)
{
	uint64_t words[4] = { 0 };
	int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);

	if (file >= 0) {
		(void)!read(file, words, sizeof(words));
		close(file);
	}
	return words[0] + 3 * words[1] + 5 * words[2] + 7 * words[3];
}
