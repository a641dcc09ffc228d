#include "utils/stacks/python/copies.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "utils/base/checked_copy.h"

#define MAX_PIECES 1024 /* all that one system call takes */
#define MAX_BYTES (128u << 10)
/* A piece that was not read in so many renewals is dropped. */
#define MAX_AGE 16

struct copies {
	unsigned count;
	unsigned next; /* the piece after the one that was read last */
	size_t bytes_used;
	struct iovec sources[MAX_PIECES];
	struct {
		uint32_t offset;
		uint32_t age;
	} pieces[MAX_PIECES];
	char bytes[MAX_BYTES + COPIES_LARGEST_PIECE]; /* the end is for what is not kept */
};

static pthread_key_t key;
static bool has_key;

static void make_key(void)
{
	has_key = !pthread_key_create(&key, free);
}

static struct copies *of_this_thread(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, make_key);

	struct copies *copies = has_key ? pthread_getspecific(key) : NULL;

	if (copies || !has_key || !(copies = malloc(sizeof(*copies))))
		return copies;
	copies->count = 0;
	if (!pthread_setspecific(key, copies))
		return copies;
	free(copies);
	return NULL;
}

static void drop_old_pieces(struct copies *copies)
{
	unsigned kept = 0;

	copies->bytes_used = copies->next = 0;
	for (unsigned i = 0; i < copies->count; i++) {
		if (copies->pieces[i].age == MAX_AGE)
			continue;
		copies->sources[kept] = copies->sources[i];
		copies->pieces[kept].age = copies->pieces[i].age + 1;
		copies->pieces[kept].offset = (uint32_t)copies->bytes_used;
		copies->bytes_used += copies->sources[kept++].iov_len;
	}
	copies->count = kept;
}

/* It writes to this very process, and does not read from it, because the kernel pins the pages of
 * each piece on the remote side, and so takes several times as long for those. */
struct copies *copies_renew(void)
{
	struct copies *copies = of_this_thread();

	if (!copies)
		return NULL;
	drop_old_pieces(copies);

	const struct iovec target = { copies->bytes, copies->bytes_used };

	if (copies->count && syscall(SYS_process_vm_writev, getpid(), copies->sources,
				     (long)copies->count, &target, 1L, 0L) != (long)target.iov_len)
		copies->bytes_used = copies->count = 0;
	return copies;
}

const void *copies_read(struct copies *copies, uintptr_t address, size_t size)
{
	for (unsigned tried = 0, i = copies->next; tried < copies->count; tried++, i++) {
		i = i < copies->count ? i : 0;
		if ((uintptr_t)copies->sources[i].iov_base == address &&
		    copies->sources[i].iov_len == size) {
			copies->next = i + 1;
			copies->pieces[i].age = 0;
			return copies->bytes + copies->pieces[i].offset;
		}
	}

	char *copy = copies->bytes + copies->bytes_used;

	if (size > COPIES_LARGEST_PIECE || !checked_copy(copy, (const void *)address, size))
		return NULL;
	if (copies->count < MAX_PIECES && copies->bytes_used + size <= MAX_BYTES) {
		copies->sources[copies->count] = (struct iovec){ (void *)address, size };
		copies->pieces[copies->count].age = 0;
		copies->pieces[copies->count++].offset = (uint32_t)copies->bytes_used;
		copies->bytes_used += size;
	}
	return copy;
}
