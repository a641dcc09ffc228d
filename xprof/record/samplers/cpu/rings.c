#include "xprof/record/samplers/cpu/rings.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/memory.h"

#define LARGEST_RING (4u << 20)
#define SMALLEST_RING (128u << 10)
#define ALL_RINGS (128u << 20)

#if defined(__x86_64__)
#define REGISTER_MASK 0xff01ffull /* all but the flags and the segments */
#else
#define REGISTER_MASK ((1ull << SAMPLED_REGISTERS) - 1)
#endif

struct ring {
	int descriptor;
	long cpu;
	struct perf_event_mmap_page *page;
	bool was_full; /* when it last held anything */
};

static ARRAY(struct ring) rings;
static size_t ring_size;
static uint64_t period_ns;

static const char *setting(const char *name)
{
	char *value = file_read_text(format_text("/proc/sys/kernel/%s", name), NULL);

	return value ? strsep(&value, "\n") : "unknown";
}

static const char *explain(int error)
{
	if (error == EACCES || error == EPERM)
		return format_text(
			"perf_event_open: %s; kernel.perf_event_paranoid is %s and must be 2 or less, and a container must allow the call",
			strerror(error), setting("perf_event_paranoid"));
	if (error == EMFILE)
		return "there are more processors than ulimit -n allows descriptors";
	return format_text(
		"perf_event_open: %s; the kernel needs CONFIG_PERF_EVENTS, and a container must allow the call",
		strerror(error));
}

static size_t mapped_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE) + ring_size;
}

static void unmap_all(void)
{
	FOR_EACH (ring, rings) {
		if (ring->page)
			munmap(ring->page, mapped_size());
		ring->page = NULL;
	}
}

static bool map_all(void)
{
	FOR_EACH (ring, rings) {
		void *page = mmap(NULL, mapped_size(), PROT_READ | PROT_WRITE, MAP_SHARED,
				  ring->descriptor, 0);

		if (page == MAP_FAILED) {
			unmap_all();
			return false;
		}
		ring->page = page;
	}
	return true;
}

/* The event is iprof's own, and stays off in it.
 * A child inherits it, and its exec switches it on. */
const char *rings_open(unsigned hz)
{
	period_ns = 1000000000 / hz;

	struct perf_event_attr event = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(event),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = period_ns,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER |
			       PERF_SAMPLE_STACK_USER,
		.sample_regs_user = REGISTER_MASK,
		.sample_stack_user = SAMPLED_STACK_BYTES,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.mmap = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
	int error = ENODEV;

	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF) && error == ENODEV; cpu++) {
		int descriptor = (int)syscall(SYS_perf_event_open, &event, 0, (int)cpu, -1,
					      PERF_FLAG_FD_CLOEXEC);

		if (descriptor >= 0)
			ARRAY_APPEND(rings, (struct ring){ .descriptor = descriptor, .cpu = cpu });
		else
			error = errno;
	}
	if (error != ENODEV || !rings.count) {
		rings_close();
		return explain(error);
	}
	for (ring_size = LARGEST_RING; ring_size >= SMALLEST_RING; ring_size /= 2)
		if ((ring_size * rings.count <= ALL_RINGS || ring_size == SMALLEST_RING) &&
		    map_all())
			return NULL;
	rings_close();
	return format_text(
		"the kernel's buffers exceed kernel.perf_event_mlock_kb (%s) and ulimit -l",
		setting("perf_event_mlock_kb"));
}

uint64_t rings_life_ns(void)
{
	return ring_size / (sizeof(struct sample_record) + SAMPLED_STACK_BYTES) * period_ns;
}

static void drain(struct ring *ring, void (*visit)(const struct perf_event_header *record))
{
	static uint64_t joined[(UINT16_MAX + 1) / sizeof(uint64_t)];
	struct perf_event_mmap_page *page = ring->page;
	const char *data = (const char *)page + page->data_offset;
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);

	uint64_t start = page->data_tail;

	for (uint64_t tail = start; tail < head;) {
		size_t at = tail % ring_size;
		const struct perf_event_header *record = (const void *)(data + at);
		size_t size = record->size;

		if (at + size > ring_size) {
			memcpy(mempcpy(joined, record, ring_size - at), data,
			       at + size - ring_size);
			record = (const void *)joined;
		}
		visit(record);
		tail += size;
	}
	__atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
	if (head != start)
		ring->was_full = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE) - start >
				 ring_size - sizeof(joined);
}

void rings_drain(void (*visit)(const struct perf_event_header *record))
{
	FOR_EACH (ring, rings)
		drain(ring, visit);
}

/* The kernel tells of a ring's losses only before its next record. A new name is one. */
void rings_ask_for_losses(void)
{
	cpu_set_t allowed;
	char name[16];

	if (sched_getaffinity(0, sizeof(allowed), &allowed) || prctl(PR_GET_NAME, name))
		return;
	FOR_EACH (ring, rings) {
		cpu_set_t only;

		CPU_ZERO(&only);
		CPU_SET(ring->cpu, &only);
		if (!ring->was_full || sched_setaffinity(0, sizeof(only), &only))
			continue;
		ioctl(ring->descriptor, PERF_EVENT_IOC_ENABLE, 0);
		prctl(PR_SET_NAME, name);
		ioctl(ring->descriptor, PERF_EVENT_IOC_DISABLE, 0);
		sched_setaffinity(0, sizeof(allowed), &allowed);
	}
}

void rings_close(void)
{
	unmap_all();
	FOR_EACH (ring, rings)
		close(ring->descriptor);
	rings.count = 0;
}
