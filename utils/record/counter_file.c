#include "utils/record/counter_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "utils/base/disk_space.h"
#include "utils/base/forks.h"
#include "utils/base/retry.h"
#include "utils/record/loss.h"
#include "utils/record/process.h"
#include "utils/record/session.h"
#include "utils/record/switch_time.h"

#define FIRST_SIZE (16u << 10)
#define LARGEST_STEP (1u << 20)

static struct counters_header *header;
static size_t file_size;
static struct retry growth;
static int growth_error;
/* Why this thread's last record was refused; 0 if it was not. */
static THREAD_LOCAL enum loss_cause refusal;
static bool exiting;
static char path[PATH_MAX + 160];

/* What a new file starts with. */
struct beginning {
	struct counters_header header;
	struct process_record process;
	_Alignas(RECORD_UNIT) struct thread_name_record program;
};

static bool extend_to(int file, size_t needed, size_t step)
{
	size_t size = needed + step - (needed + step) % FIRST_SIZE;

	if (size > COUNTERS_MAX_SIZE)
		size = COUNTERS_MAX_SIZE;
	if (size > disk_largest_file())
		size = disk_largest_file();
	if (size < needed)
		size = needed;
	if (!disk_reserve(file, file_size, size) ||
	    !counter_mapping_add(file, header ? header->used : 0, size))
		return false;
	file_size = size;
	return true;
}

/* A disk that is nearly full may still have room for a small step. */
static bool extend(int file, size_t needed)
{
	size_t step = file_size < LARGEST_STEP ? file_size : LARGEST_STEP;

	if (step <= FIRST_SIZE)
		return extend_to(file, needed, FIRST_SIZE);
	return extend_to(file, needed, step) ||
	       (counter_mapping_has_spare_pieces() && extend_to(file, needed, FIRST_SIZE));
}

static void describe_process(struct beginning *first)
{
	struct clock_pair now = clock_pair_now(session->clock_kind);

	first->header = (struct counters_header){ .magic = COUNTERS_MAGIC,
						  .version = FORMAT_VERSION,
						  .pid = process_id(),
						  .used = sizeof(*first),
						  .exited = exiting,
						  .run_start = session->start,
						  .latest = now };
	gethostname(first->header.hostname, sizeof(first->header.hostname) - 1);
	first->process = (struct process_record){ .head = { RECORD_PROCESS, 1 },
						  .own_pid = (uint32_t)getpid(),
						  .pid_namespace = process_pid_namespace(),
						  .created_ns = now.ns };
	first->program.head = (struct record_head){ RECORD_PROGRAM_NAME, 1 };
	memcpy(first->program.name, process_first_name(), THREAD_NAME_SIZE);
}

/* The file has a hidden name until its header is written, so the reader never meets half of one. */
static bool create(void)
{
	static char hidden_path[sizeof(path)];
	struct beginning first = { 0 };
	char name[48];

	describe_process(&first);
	/* The time tells apart the programs that one process executes. */
	snprintf(name, sizeof(name), "%u-%llu", first.process.own_pid,
		 (unsigned long long)first.process.created_ns);
	snprintf(path, sizeof(path), "%s/" RUN_COUNTERS_DIRECTORY "/%s", session_directory(), name);
	snprintf(hidden_path, sizeof(hidden_path), "%s/" RUN_COUNTERS_DIRECTORY "/.%s",
		 session_directory(), name);

	int file = open(hidden_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (file < 0)
		return false;

	struct beginning *stored = extend(file, sizeof(first))
					   ? memcpy(counter_file_at(0), &first, sizeof(first))
					   : NULL;
	bool created = stored && !rename(hidden_path, path);
	int error = errno;

	close(file);
	if (created) {
		header = &stored->header;
		switch_time_store_in(&stored->process.switch_time);
		__atomic_fetch_add(&session->counter_files, 1, __ATOMIC_RELAXED);
	} else {
		unlink(hidden_path);
		counter_mapping_forget(false);
		file_size = 0;
	}
	errno = error;
	return created;
}

static bool grow(size_t needed)
{
	int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);

	if (file < 0)
		return false;

	bool grown = extend(file, needed);

	close(file);
	return grown;
}

static bool make_room(size_t size)
{
	if (header && header->used + size <= file_size)
		return true;
	if (!retry_begin(&growth))
		return false;

	int saved_errno = errno;
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	bool made = (header || create()) &&
		    (header->used + size <= file_size || grow(header->used + size));

	growth_error = made ? 0 : errno;
	retry_end(&growth, growth_error);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return made;
}

static void *append(enum record_kind kind, size_t units, const void *record, size_t size,
		    const void *tail, size_t tail_size)
{
	struct record_head *head = memcpy(counter_file_at(header->used), record, size);

	*head = (struct record_head){ (uint16_t)kind, (uint16_t)units };
	if (tail)
		memcpy((char *)head + size, tail, tail_size);
	__atomic_store_n(&header->used, header->used + units * RECORD_UNIT, __ATOMIC_RELEASE);
	return head;
}

static size_t units_for(size_t size)
{
	return (size + RECORD_UNIT - 1) / RECORD_UNIT;
}

bool counter_file_reserve(size_t size)
{
	size_t units = units_for(size);

	if (units > UINT16_MAX ||
	    (header && header->used + units * RECORD_UNIT > COUNTERS_MAX_SIZE))
		refusal = LOSS_COUNTER_LIMIT;
	else if (!make_room(units * RECORD_UNIT))
		refusal = LOSS_COUNTER_FILE;
	else
		return true;
	return false;
}

bool counter_file_can_spare(size_t size)
{
	return header && header->used < COUNTERS_MAX_SIZE / 2 &&
	       make_room(units_for(size) * RECORD_UNIT);
}

void *counter_file_append(enum record_kind kind, const void *record, size_t size, const void *tail,
			  size_t tail_size)
{
	if (!counter_file_reserve(size + tail_size))
		return NULL;
	return append(kind, units_for(size + tail_size), record, size, tail, tail_size);
}

void counter_file_count_loss(void)
{
	loss_count(refusal ? refusal : LOSS_MEMORY,
		   refusal == LOSS_COUNTER_FILE ? growth_error : 0);
	refusal = 0;
}

void counter_file_make(void)
{
	make_room(0);
}

void counter_file_make_room(size_t size)
{
	if (!header || header->used + size <= COUNTERS_MAX_SIZE)
		make_room(size);
}

void counter_file_note_exit(void)
{
	exiting = true;
	if (header) {
		header->exited = true;
		header->latest = clock_pair_now(session->clock_kind);
	}
}

static void reset_in_child(void)
{
	counter_mapping_forget(true);
	header = NULL;
	file_size = 0;
	growth = (struct retry){ 0, 0 };
}
RESET_AFTER_FORK(reset_in_child);
