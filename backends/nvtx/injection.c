/*
 * NVTX. Each binary that uses it opens NVTX_INJECTION64_PATH, and lets that fill its tables of
 * functions. The layouts and numbers are those of NVTX 2 and 3, which need no header to be built.
 */
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "utils/annotate/annotation.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

/* What a push or pop returns with no tool attached. */
#define NO_DEPTH (-2)
#define LONGEST_WIDE 1024

enum { EXPORT_CALLBACKS = 1 };
enum { MODULE_CORE = 1, MODULE_DOMAINS = 5 };
enum { MESSAGE_ASCII = 1, MESSAGE_WIDE, MESSAGE_REGISTERED };

struct attributes {
	uint16_t version;
	uint16_t size;
	uint32_t category, colour_type, colour, payload_type, reserved;
	uint64_t payload;
	int32_t message_type;
	const void *message;
};

struct callbacks {
	size_t size;
	int (*table_of)(int module, void ****table, unsigned *count);
};

enum action { ACTION_MARK, ACTION_PUSH, ACTION_START };

static const char source[] = "nvtx";

/* Not wcstombs, which depends on the locale. */
static void to_utf8(char to[LONGEST_WIDE], const wchar_t *wide)
{
	static const unsigned char leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	const char *end = to + LONGEST_WIDE - 4;

	for (; wide && *wide && to < end; wide++) {
		uint32_t code = (uint32_t)*wide <= 0x10ffff ? (uint32_t)*wide : 0xfffd;
		int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

		*to++ = (char)(leads[more] | code >> 6 * more);
		while (more--)
			*to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	}
	*to = '\0';
}

/* A domain's handle, and a registered string's, is the interned name. */
static struct domain domain_of(const struct name *handle)
{
	return domain_named(source, handle ? name_text(handle) : "");
}

static uint64_t act(enum action action, const struct name *handle, const char *text)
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
	char text[LONGEST_WIDE];

	to_utf8(text, wide);
	return act(action, domain, text);
}

static uint64_t act_on(enum action action, const struct name *domain,
		       const struct attributes *given)
{
	const void *message = given ? given->message : NULL;

	switch (message ? given->message_type : 0) {
	case MESSAGE_ASCII:
		return act(action, domain, message);
	case MESSAGE_WIDE:
		return act_wide(action, domain, message);
	case MESSAGE_REGISTERED:
		return act(action, domain, name_text(message));
	default:
		return act(action, domain, NULL);
	}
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
		return (type)(act(action, NULL, text) + (otherwise));                    \
	}                                                                                \
	static type verb##_wide(const wchar_t *text)                                     \
	{                                                                                \
		return (type)(act_wide(action, NULL, text) + (otherwise));               \
	}

DEFINE_FORMS(int, mark, ACTION_MARK, 0)
DEFINE_FORMS(int, push, ACTION_PUSH, NO_DEPTH)
DEFINE_FORMS(uint64_t, start, ACTION_START, 0)

static int pop_in(const struct name *handle)
{
	const struct domain domain = domain_of(handle);

	range_pop(&domain);
	return NO_DEPTH;
}

static int pop(void)
{
	return pop_in(NULL);
}

static void end(uint64_t id)
{
	span_end(id);
}

static void end_in(const struct name *domain, uint64_t id)
{
	(void)domain;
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
	char text[LONGEST_WIDE];

	to_utf8(text, wide);
	return name_ascii(text);
}

static struct name *register_ascii(const struct name *domain, const char *text)
{
	(void)domain;
	return name_ascii(text);
}

static struct name *register_wide(const struct name *domain, const wchar_t *text)
{
	(void)domain;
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
		NULL,	    mark_with, mark_ascii, mark_wide,  start_with, start_ascii,
		start_wide, end,       push_with,  push_ascii, push_wide,  pop,
	};
	static void *const domains[] = {
		NULL,
		mark_in,
		start_in,
		end_in,
		push_in,
		pop_in,
		[10] = register_ascii,
		register_wide,
		name_ascii,
		name_wide,
	};
	const struct callbacks *callbacks = export_table(EXPORT_CALLBACKS);

	if (!callbacks || !session_wants_backend(source) || !annotations_start())
		return 0;
	fill(callbacks, MODULE_CORE, core, COUNT_OF(core));
	fill(callbacks, MODULE_DOMAINS, domains, COUNT_OF(domains));
	return 1;
}
