/* Preloaded, it makes every path with "nfs" in it seem to be on NFS. */
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

int statfs(const char *file, struct statfs *buf)
{
	int result = (int)syscall(SYS_statfs, file, buf);

	if (strstr(file, "/nfs"))
		buf->f_type = 0x6969;
	return result;
}
