/*
 * Registers an add-on's events with LTTng-UST when it is loaded. This fills in the structures that
 * LTTng's macros would, which take minutes to compile for a large API.
 */
#include <lttng/tracepoint.h>
#include <lttng/urcu/urcu-ust.h>
#include <stdio.h>
#include <stdlib.h>

#include "utils/sinks/lttng/serialise.h"

#define SIGNATURE "const struct serialised *, serialised"

#define INTEGER(type, base) lttng_ust_type_integer_define(type, LTTNG_UST_BYTE_ORDER, base)
#define INTEGERS(bits)                                                   \
	{                                                                \
		INTEGER(uint##bits##_t, 10), INTEGER(int##bits##_t, 10), \
			INTEGER(uint##bits##_t, 16)                      \
	}

/* By their size. */
static const struct lttng_ust_type_common *const integers[][BASE_COUNT] = {
	[1] = INTEGERS(8), [2] = INTEGERS(16), [4] = INTEGERS(32), [8] = INTEGERS(64)
};
static const struct lttng_ust_type_string string = { { lttng_ust_type_string },
						     sizeof(string),
						     lttng_ust_string_encoding_UTF8 };

struct event {
	struct lttng_ust_tracepoint tracepoint;
	struct lttng_ust_tracepoint_class class;
	struct lttng_ust_event_desc description;
};

/* NULL unless all are registered. They stay so until the process ends. */
static struct event *events;
static bool lacks_memory;

static void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count, size);

	lacks_memory |= !memory;
	return memory;
}

static const struct lttng_ust_event_field *new_field(const char *pattern, const char *name,
						     const struct lttng_ust_type_common *type,
						     bool is_length)
{
	size_t name_size = strlen(pattern) + strlen(name) + 1;
	struct lttng_ust_event_field *field = allocate(1, sizeof(*field) + name_size);

	if (!field)
		return NULL;
	snprintf((char *)(field + 1), name_size, pattern, name);
	*field = (struct lttng_ust_event_field){ sizeof(*field), (char *)(field + 1), type,
						 .nofilter = is_length };
	return field;
}

static const struct lttng_ust_type_common *type_of(const struct provider_field *field)
{
	if (field->form == FORM_NUMBER)
		return integers[field->size][field->base];
	if (field->form == FORM_STRING)
		return &string.parent;

	struct lttng_ust_type_sequence *sequence = allocate(1, sizeof(*sequence));

	if (!sequence)
		return NULL;
	*sequence = (struct lttng_ust_type_sequence){
		{ lttng_ust_type_sequence },
		sizeof(*sequence),
		.elem_type = field->form == FORM_BYTES ? integers[1][BASE_HEXADECIMAL]
						       : integers[field->size][field->base],
	};
	return &sequence->parent;
}

static void describe_fields(struct lttng_ust_tracepoint_class *class,
			    const struct provider_event *source)
{
	const struct lttng_ust_event_field **next = allocate(MAX_PARTS(source), sizeof(void *));

	if (!(class->fields = next))
		return;
	*next++ = new_field("%s", "thapi_run", integers[8][BASE_UNSIGNED], false);
	*next++ = new_field("%s", "thapi_stream", integers[8][BASE_UNSIGNED], false);
	*next++ = new_field("%s", "thapi_ticks", integers[8][BASE_UNSIGNED], false);
	for (unsigned i = 0; i < source->field_count; i++) {
		const struct provider_field *field = &source->fields[i];

		if (field->is_pointee)
			*next++ = new_field("_%s_capture", field->name, integers[1][BASE_UNSIGNED],
					    false);
		if (field->form == FORM_NUMBERS || field->form == FORM_BYTES)
			*next++ = new_field("_%s_length", field->name, integers[4][BASE_UNSIGNED],
					    true);
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it lasts until exit */
		*next++ = new_field("%s", field->name, type_of(field), false);
	}
	class->nr_fields = (size_t)(next - class->fields);
}

static void describe(struct event *event, const struct provider_event *source,
		     const struct lttng_ust_probe_desc *provider)
{
	*event = (struct event){
		{ sizeof(event->tracepoint), source->provider, source->name,
		  .signature = SIGNATURE },
		{ sizeof(event->class), .probe_callback = (void (*)(void))serialised_deliver,
		  .signature = SIGNATURE, .probe_desc = provider },
		{ sizeof(event->description), source->name, provider, .tp_class = &event->class },
	};
	describe_fields(&event->class, source);
}

/* The provider of the event `first`, with all its events. */
static bool register_provider(struct event *all, unsigned first)
{
	struct lttng_ust_probe_desc *provider = allocate(1, sizeof(*provider));
	const struct lttng_ust_event_desc **list = allocate(provider_event_count, sizeof(void *));

	if (!provider || !list) {
		free(provider);
		free((void *)list);
		return false;
	}
	*provider =
		(struct lttng_ust_probe_desc){ sizeof(*provider), provider_events[first].provider,
					       list, .major = LTTNG_UST_PROVIDER_MAJOR,
					       .minor = LTTNG_UST_PROVIDER_MINOR };
	for (unsigned i = first; i < provider_event_count; i++) {
		if (strcmp(provider_events[i].provider, provider->provider_name) != 0)
			continue;
		describe(&all[i], &provider_events[i], provider);
		list[provider->nr_events++] = &all[i].description;
	}
	return !lacks_memory && lttng_ust_probe_register(provider);
}

__attribute__((constructor)) static void register_events(void)
{
	static struct event *all;
	static struct lttng_ust_tracepoint **tracepoints;

	all = allocate(provider_event_count, sizeof(*all));
	tracepoints = allocate(provider_event_count, sizeof(void *));
	for (unsigned i = 0; i < provider_event_count; i++) {
		if (lacks_memory || (!all[i].tracepoint.struct_size && !register_provider(all, i)))
			return;
		tracepoints[i] = &all[i].tracepoint;
	}
	if (!lttng_ust_tracepoint_module_register(tracepoints, (int)provider_event_count))
		events = all;
}

bool thapi_lttng_emit(const struct lttng_record *record, unsigned id)
{
	if (!events || !__atomic_load_n(&events[id].tracepoint.state, __ATOMIC_RELAXED))
		return false;

	const struct provider_event *source = &provider_events[id];
	uint64_t words[MAX_PARTS(source)];
	struct piece pieces[MAX_PARTS(source)];
	struct serialised serialised = { .words = words, .pieces = pieces };

	serialise(&serialised, source, record);
	lttng_ust_urcu_read_lock();
	/* There is a probe for each session or trigger that wants the event. */
	for (const struct lttng_ust_tracepoint_probe *probe =
		     __atomic_load_n(&events[id].tracepoint.probes, __ATOMIC_ACQUIRE);
	     probe && probe->func; probe++)
		serialised_deliver(probe->data, &serialised);
	lttng_ust_urcu_read_unlock();
	return true;
}
