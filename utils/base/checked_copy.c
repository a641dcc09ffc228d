#include "utils/base/checked_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "utils/base/thread_stack.h"

/* For sandboxes that forbid process_vm_readv. Raw calls, since libc's are cancellation points. */
bool checked_copy_through_pipe(void *to, const void *from, size_t size)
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

/* Not memcpy, whose replacement in a sanitized program would object to the frames' red zones. */
static UNSANITIZED void copy_plainly(char *to, const volatile char *from, size_t size)
{
	typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

	for (; size >= 8; size -= 8, to += 8, from += 8)
		*(unaligned_word *)to = *(const volatile unaligned_word *)from;
	while (size--)
		*to++ = *from++;
}

bool checked_copy(void *to, const void *from, size_t size)
{
	uintptr_t here = (uintptr_t)__builtin_frame_address(0);

	if (!size || stack_holds(thread_stack(), here, (uintptr_t)from, size)) {
		copy_plainly(to, from, size);
		return true;
	}

	struct iovec target = { to, size };
	struct iovec source = { (void *)from, size };
	int saved_errno = errno;
	ssize_t count = process_vm_readv(getpid(), &target, 1, &source, 1, 0);
	bool copied = count == (ssize_t)size;

	if (count < 0 && errno != EFAULT)
		copied = checked_copy_through_pipe(to, from, size);
	errno = saved_errno;
	return copied;
}
