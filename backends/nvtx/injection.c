/*
 * NVTX. Each binary that uses it opens NVTX_INJECTION64_PATH, and lets that fill its tables of
 * functions. None of this needs NVTX's headers to be built.
 */
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "backends/nvtx/nvtx.h"
#include "utils/annotate/annotation.h"
#include "utils/record/session.h"

#define EXTENDED_PAYLOADS 0xdfbd0009

enum { EXPORT_CALLBACKS = 1 };
enum { MODULE_CORE = 1, MODULE_DRIVER, MODULE_OPENCL, MODULE_RUNTIME, MODULE_DOMAINS };

struct attributes {
	uint16_t version;
	uint16_t size;
	uint32_t category, colour_type, colour, payload_type, payload_count;
	uint64_t payload;
	int32_t message_type;
	const void *message;
};

struct callbacks {
	size_t size;
	int (*table_of)(int module, void ****table, unsigned *count);
};

static const char source[] = "nvtx";

bool nvtx_start(void)
{
	return session_wants_backend(source) && annotations_start();
}

static struct domain domain_of(const struct name *handle)
{
	return domain_named(source, handle ? name_text(handle) : "");
}

uint64_t nvtx_act(enum action action, const struct name *handle, const char *text)
{
	static uint64_t last_id;
	const struct domain domain = domain_of(handle);
	size_t length = text ? strlen(text) : 0;

	if (action == ACTION_START) {
		uint64_t id = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);

		span_start(id, &domain, text, length);
		return id;
	}
	(action == ACTION_PUSH ? range_push : annotation_mark)(&domain, text, length);
	return 0;
}

static uint64_t act_wide(enum action action, const struct name *domain, const wchar_t *wide)
{
	struct nvtx_text room;

	return nvtx_act(action, domain, nvtx_wide(&room, wide));
}

static uint64_t act_on(enum action action, const struct name *domain,
		       const struct attributes *given)
{
	struct nvtx_text room;
	const char *text = given ? nvtx_message(&room, given->message_type, given->message) : NULL;

	if (!text && given && given->payload_type == EXTENDED_PAYLOADS)
		text = nvtx_payload_message(&room, domain, (const void *)given->payload,
					    given->payload_count);
	return nvtx_act(action, domain, text);
}

/* NVTX has four forms of each action. */
#define DEFINE_FORMS(type, verb, action, otherwise)                                      \
	static type verb##_in(const struct name *domain, const struct attributes *given) \
	{                                                                                \
		return (type)(act_on(action, domain, given) + (otherwise));              \
	}                                                                                \
	static type verb##_with(const struct attributes *given)                          \
	{                                                                                \
		return verb##_in(NULL, given);                                           \
	}                                                                                \
	static type verb##_ascii(const char *text)                                       \
	{                                                                                \
		return (type)(nvtx_act(action, NULL, text) + (otherwise));               \
	}                                                                                \
	static type verb##_wide(const wchar_t *text)                                     \
	{                                                                                \
		return (type)(act_wide(action, NULL, text) + (otherwise));               \
	}

DEFINE_FORMS(int, mark, ACTION_MARK, 0)
DEFINE_FORMS(int, push, ACTION_PUSH, NO_DEPTH)
DEFINE_FORMS(uint64_t, start, ACTION_START, 0)

int nvtx_pop(const struct name *handle)
{
	const struct domain domain = domain_of(handle);

	range_pop(&domain);
	return NO_DEPTH;
}

static int pop(void)
{
	return nvtx_pop(NULL);
}

static void end(uint64_t id)
{
	span_end(id);
}

static void end_in(UNUSED const struct name *domain, uint64_t id)
{
	span_end(id);
}

static struct name *name_ascii(const char *text)
{
	int saved_errno = errno;
	struct name *name = text ? name_intern_annotation(text) : NULL;

	errno = saved_errno;
	return name;
}

static struct name *name_wide(const wchar_t *wide)
{
	struct nvtx_text room;

	return name_ascii(nvtx_wide(&room, wide));
}

static struct name *register_ascii(UNUSED const struct name *domain, const char *text)
{
	return name_ascii(text);
}

static struct name *register_wide(UNUSED const struct name *domain, const wchar_t *text)
{
	return name_wide(text);
}

static void fill(const struct callbacks *callbacks, int module, void *const *functions,
		 unsigned known)
{
	void ***table;
	unsigned count;

	if (!callbacks->table_of(module, &table, &count))
		return;
	for (unsigned i = 0; i < count && i < known; i++)
		if (functions[i] && table[i])
			*table[i] = functions[i];
}

/* NVTX makes the functions that are left out do nothing. */
EXPORTED int InitializeInjectionNvtx2(const void *(*export_table)(uint32_t id))
{
	static void *const core[] = {
		NULL,
		mark_with,
		mark_ascii,
		mark_wide,
		start_with,
		start_ascii,
		start_wide,
		end,
		push_with,
		push_ascii,
		push_wide,
		pop,
		[14] = nvtx_name_thread,
		nvtx_name_thread_wide,
	};
	static void *const domains[] = {
		NULL,
		mark_in,
		start_in,
		end_in,
		push_in,
		nvtx_pop,
		nvtx_create_resource,
		[10] = register_ascii,
		register_wide,
		name_ascii,
		name_wide,
	};
	static void *const driver_or_opencl[] = { [5] = nvtx_name_stream, nvtx_name_stream_wide };
	static void *const runtime[] = { [3] = nvtx_name_stream, nvtx_name_stream_wide };
	const struct callbacks *callbacks = export_table(EXPORT_CALLBACKS);

	if (!callbacks || !nvtx_start())
		return 0;
	fill(callbacks, MODULE_CORE, core, COUNT_OF(core));
	fill(callbacks, MODULE_DOMAINS, domains, COUNT_OF(domains));
	fill(callbacks, MODULE_DRIVER, driver_or_opencl, COUNT_OF(driver_or_opencl));
	fill(callbacks, MODULE_OPENCL, driver_or_opencl, COUNT_OF(driver_or_opencl));
	fill(callbacks, MODULE_RUNTIME, runtime, COUNT_OF(runtime));
	return 1;
}
