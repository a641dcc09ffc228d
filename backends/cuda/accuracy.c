#include "backends/cuda/accuracy.h"

#include <stdlib.h>

#include "utils/base/lock.h"
#include "utils/record/caveats.h"

/* Ten times what users of CUDA report as the cost of one timed event. */
#define SHORT_KERNEL_NS 25000
/* Less than one part in so many of the time is not worth a note. */
#define NOTABLE_PART 10
/* Nor is an error that adds up to some hundred microseconds at most. */
#define FEWEST_SHORT_KERNELS 100
#define LEAST_OVERLAP_NS 100000

static struct caveat graphs = {
	.code = "cuda-graphs",
	.sentence =
		"each CUDA graph launch is one row, which hides its kernels and copies; --cuda-timing cupti shows them",
};
static struct caveat short_kernels = {
	.code = "cuda-short-kernels",
	.sentence =
		"many CUDA kernels took under 25us, and events add some microseconds to each; --cuda-timing cupti gives the device's own times",
};
static struct caveat overlap = {
	.code = "cuda-overlap",
	.sentence =
		"CUDA streams overlapped, and events charge a kernel for the time that it waited for another stream's; --cuda-timing cupti gives the device's own times",
};
static struct caveat dependent_launches = {
	.code = "cuda-dependent-launches",
	.sentence =
		"CUDA launches that ask for programmatic stream serialization are untimed, as are kernels that regularly precede them, since events would keep them from overlapping; --cuda-timing cupti times them",
};

static struct totals {
	uint64_t kernels, kernel_ns;
	uint64_t short_kernels, short_kernel_ns;
	uint64_t ns, overlapped_ns; /* of kernels and graphs */
} totals;

/* Apart from the device's busy time, in which copies count: they do not hold a kernel up. */
static uint64_t overlapped_part(struct cuda_device *device, struct interval work)
{
	if (!device->computing && !(device->computing = calloc(1, sizeof(*device->computing))))
		return 0;
	return work.end - work.start - busy_set_add(device->computing, work);
}

void cuda_accuracy_add(struct cuda_device *device, bool is_graph, const struct device_times *times)
{
	uint64_t ns = times->work.end - times->work.start;

	totals.ns += ns;
	if (device->has_several_streams && !times->ran_alone)
		totals.overlapped_ns += overlapped_part(device, times->work);
	caveat_set(&overlap, totals.overlapped_ns >= LEAST_OVERLAP_NS &&
				     totals.overlapped_ns * NOTABLE_PART > totals.ns);
	if (is_graph)
		return;
	totals.kernels++;
	totals.kernel_ns += ns;
	if (ns < SHORT_KERNEL_NS) {
		totals.short_kernels++;
		totals.short_kernel_ns += ns;
	}

	bool are_most = totals.short_kernels * 2 > totals.kernels;
	bool take_much = totals.short_kernel_ns * NOTABLE_PART > totals.kernel_ns;

	caveat_set(&short_kernels,
		   totals.short_kernels >= FEWEST_SHORT_KERNELS && (are_most || take_much));
}

void cuda_accuracy_note_graph(void)
{
	caveat_set(&graphs, true);
}

void cuda_accuracy_note_dependent_launch(void)
{
	caveat_set(&dependent_launches, true);
}

void cuda_accuracy_reset_in_child(void)
{
	totals = (struct totals){ 0 };
}
