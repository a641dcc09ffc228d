// A CUPTI client that shares nothing with iprof. The driver loads it through CUDA_INJECTION64_PATH,
// and it writes "launches nanoseconds in-a-graph name" for each kernel to KERNEL_REFERENCE_FILE.
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cxxabi.h>

#include <map>
#include <mutex>
#include <string>

#include "support.cu"

struct Total {
	unsigned long long launches, ns;
};

static std::mutex &totals_lock = *new std::mutex;
static auto &totals = *new std::map<std::pair<std::string, bool>, Total>;

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
	*size = 1 << 20;
	*buffer = (uint8_t *)malloc(*size);
	*most_records = 0;
}

static void CUPTIAPI take_buffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t filled)
{
	std::lock_guard<std::mutex> held(totals_lock);
	CUpti_Activity *record = nullptr;

	while (filled && cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
		if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
			continue;

		auto kernel = (const CUpti_ActivityKernel9 *)record;
		Total &total = totals[{ kernel->name, kernel->graphNodeId != 0 }];

		total.launches++;
		total.ns += kernel->end - kernel->start;
	}
	free(buffer);
}

static void write_totals()
{
	cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);

	std::lock_guard<std::mutex> held(totals_lock);
	FILE *file = fopen(getenv("KERNEL_REFERENCE_FILE"), "a");

	for (const auto &each : totals) {
		const char *name = each.first.first.c_str();
		const char *readable =
			name[0] == '_' ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr)
				       : nullptr;

		fprintf(file, "%llu %llu %d %s\n", each.second.launches, each.second.ns,
			each.first.second, readable ? readable : name);
	}
	fclose(file);
}

extern "C" int InitializeInjection()
{
	CUpti_SubscriberHandle subscriber;

	CHECK(cuptiSubscribe(
		&subscriber, [](void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *) {},
		nullptr));
	CHECK(cuptiActivityRegisterCallbacks(give_buffer, take_buffer));
	CHECK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
	atexit(write_totals);
	return 1;
}
