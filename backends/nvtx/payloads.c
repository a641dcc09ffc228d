/* NVTX's payload extension, through which NCCL ends its ranges. Only its messages are used. */
#include "backends/nvtx/nvtx.h"
#include "utils/annotate/annotation.h"

#define PAYLOAD_MODULE 2
/* The upper byte of a module's revision changes when its functions do. */
#define PAYLOAD_GENERATION 1

struct segment {
	size_t id;
	size_t slot_count;
	void **slots;
};

struct module {
	uint16_t nvtx_version, size, id, revision;
	size_t segment_count;
	const struct segment *segments;
};

static uint64_t act(enum action action, const struct name *domain,
		    const struct nvtx_payload *payloads, size_t count)
{
	struct nvtx_text room;

	return nvtx_act(action, domain, nvtx_payload_message(&room, domain, payloads, count));
}

static void mark(const struct name *domain, const struct nvtx_payload *payloads, size_t count)
{
	act(ACTION_MARK, domain, payloads, count);
}

static int push(const struct name *domain, const struct nvtx_payload *payloads, size_t count)
{
	act(ACTION_PUSH, domain, payloads, count);
	return NO_DEPTH;
}

static int pop(const struct name *domain, UNUSED const struct nvtx_payload *payloads,
	       UNUSED size_t count)
{
	return nvtx_pop(domain);
}

static uint64_t start(const struct name *domain, const struct nvtx_payload *payloads, size_t count)
{
	return act(ACTION_START, domain, payloads, count);
}

static void end(UNUSED const struct name *domain, uint64_t id,
		UNUSED const struct nvtx_payload *payloads, UNUSED size_t count)
{
	span_end(id);
}

static uint8_t is_enabled(UNUSED const struct name *domain)
{
	return 1;
}

/* It is called for each extension. NVTX makes the functions that are left out do nothing. */
EXPORTED int InitializeInjectionNvtxExtension(const struct module *module)
{
	static void *const functions[] = {
		nvtx_register_schema, nvtx_register_enum, mark, push, pop, start, end, is_enabled,
	};

	if (!module || module->id != PAYLOAD_MODULE ||
	    module->revision >> 8 != PAYLOAD_GENERATION || !module->segment_count || !nvtx_start())
		return 0;
	for (size_t i = 0; i < COUNT_OF(functions) && i < module->segments->slot_count; i++)
		module->segments->slots[i] = functions[i];
	return 1;
}
