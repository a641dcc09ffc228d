#include "xprof/record/launch/spare_files.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/disk_space.h"
#include "utils/format/packets.h"
#include "xprof/base/files.h"
#include "xprof/base/memory.h"

#define DRAFT_NAME ".spare"
#define NAME_SIZE 16
/* On a disk with less, the room is left to what the application records. */
#define LEAST_FREE_BYTES (256u << 20)
/* The kernel's pages are no larger than a write, and large ones are quicker to map. */
#define WRITE_SIZE (2u << 20)

static int directory = -1;
static uint32_t *wanted;
static pthread_t maker;
static bool is_running;

static bool has_room(void)
{
	struct statvfs disk;

	return !fstatvfs(directory, &disk) && disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES;
}

static void make_file(const char *name)
{
	static char zeros[WRITE_SIZE];
	int file = openat(directory, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (file < 0)
		return;

	bool is_whole = disk_reserve(file, 0, LARGEST_PACKET_FILE);

	for (size_t at = 0; is_whole && at < LARGEST_PACKET_FILE; at += sizeof(zeros))
		is_whole = file_write_at(file, zeros, sizeof(zeros), at);
	if (close(file) || !is_whole || renameat(directory, DRAFT_NAME, directory, name))
		unlinkat(directory, DRAFT_NAME, 0);
}

static void make_files(uint32_t count)
{
	char name[NAME_SIZE];

	for (unsigned i = 0; count && i < MAX_SPARE_FILES; i++) {
		snprintf(name, sizeof(name), SPARE_FILE_NAME, i);
		if (faccessat(directory, name, F_OK, 0) && has_room()) {
			make_file(name);
			count--;
		}
	}
}

static void *serve_requests(void *unused)
{
	for (uint32_t served = 0;;) {
		syscall(SYS_futex, wanted, FUTEX_WAIT, served, NULL, NULL, 0);

		uint32_t asked = __atomic_load_n(wanted, __ATOMIC_SEQ_CST);

		if (!__atomic_load_n(&is_running, __ATOMIC_SEQ_CST))
			return unused;
		make_files(asked - served);
		served = asked;
	}
}

void spare_files_prepare(const char *run_directory, struct control *control)
{
	directory = open(format_text("%s/" RUN_TRACE_DIRECTORY, run_directory),
			 O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	wanted = &control->spare_files_wanted;
}

void spare_files_start(void)
{
	is_running = directory >= 0;
	if (is_running && pthread_create(&maker, NULL, serve_requests, NULL))
		is_running = false;
}

void spare_files_stop(void)
{
	if (!__atomic_exchange_n(&is_running, false, __ATOMIC_SEQ_CST))
		return;
	__atomic_fetch_add(wanted, 1, __ATOMIC_SEQ_CST);
	syscall(SYS_futex, wanted, FUTEX_WAKE, 1, NULL, NULL, 0);
	pthread_join(maker, NULL);
	for (unsigned i = 0; i < MAX_SPARE_FILES; i++)
		unlinkat(directory, format_text(SPARE_FILE_NAME, i), 0);
	close(directory);
}
