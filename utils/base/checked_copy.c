#include "utils/base/checked_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* For sandboxes that forbid process_vm_readv. Raw calls, since libc's are cancellation points. */
static bool copy_through_pipe(void *to, const void *from, size_t size)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
		return false;

	bool copied = syscall(SYS_write, ends[1], from, size) == (long)size &&
		      syscall(SYS_read, ends[0], to, size) == (long)size;

	syscall(SYS_close, ends[0]);
	syscall(SYS_close, ends[1]);
	return copied;
}

bool checked_copy(void *to, const void *from, size_t size)
{
	struct iovec target = { to, size };
	struct iovec source = { (void *)from, size };
	int saved_errno = errno;
	ssize_t count = process_vm_readv(getpid(), &target, 1, &source, 1, 0);
	bool copied = count == (ssize_t)size;

	if (count < 0 && errno != EFAULT)
		copied = copy_through_pipe(to, from, size);
	errno = saved_errno;
	return copied;
}
