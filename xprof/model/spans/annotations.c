/* What the program and its libraries said of themselves: ranges, marks, values and the toggle. */
#include <search.h>
#include <stdlib.h>

#include "headers/thapi/tracer.h"
#include "utils/format/range_names.h"
#include "xprof/model/spans/reader.h"

/* A range or an operation that is open, and that ends by its id. */
struct slot {
	uint64_t key[2]; /* the process and that id */
	size_t number;
	uint64_t start;
	struct slot *next_free;
};

struct path {
	struct range_path path;
	bool is_numbered;
};

void spans_begin_annotations(struct span_reader *reader)
{
	reader->paths.value_size = sizeof(struct path);
	reader->range_depths.value_size = sizeof(uint64_t);
	reader->recordings_by_pid.value_size = sizeof(struct span);
}

static int by_key(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(((struct slot *)NULL)->key));
}

static void open_slot(struct span_reader *reader, struct span *span, uint64_t id)
{
	struct slot *slot = reader->free_slots;

	if (slot) {
		reader->free_slots = slot->next_free;
	} else {
		slot = allocate(sizeof(*slot));
		slot->number = reader->slot_count++;
	}
	*slot = (struct slot){ { span->pid, id }, slot->number, span->start, NULL };

	struct slot **stored = tsearch(slot, &reader->open_slots, by_key);

	if (!stored)
		out_of_memory();
	/* It may replace one from before an exec, which never ended. */
	*stored = slot;
	span->state = SPAN_OPENING;
	span->slot = slot->number;
}

static void close_slot(struct span_reader *reader, struct span *span, uint64_t id)
{
	const uint64_t key[2] = { span->pid, id };
	struct slot **stored = tfind(key, &reader->open_slots, by_key);
	struct slot *slot = stored ? *stored : NULL;

	span->state = slot ? SPAN_WHOLE : SPAN_NO_OPENING;
	if (!slot)
		return;
	span->start = slot->start;
	span->slot = slot->number;
	tdelete(key, &reader->open_slots, by_key);
	slot->next_free = reader->free_slots;
	reader->free_slots = slot;
}

static void describe_range(struct span_reader *reader, const struct event *event, struct span *span,
			   enum span_kind kind)
{
	reader->domain.size = 0;
	buffer_add(&reader->domain, span->name,
		   strnlen(span->name, event_number(event, MARK_DOMAIN_LENGTH)));
	buffer_add(&reader->domain, "", 1);
	span->kind = kind;
	span->range.domain = reader->domain.bytes;
}

static void move_to_thread(struct span_reader *reader, struct span *span, uint64_t stream,
			   uint64_t tid)
{
	span->tid = (uint32_t)tid;
	span->thread = &spans_thread(reader, stream, span->pid, span->tid)->thread;
}

/* Ranges nest only within one backend's domain. */
static void describe_nested(struct span_reader *reader, const struct event *event,
			    struct span *span)
{
	describe_range(reader, event, span, SPAN_RANGE);

	uintptr_t backend = (uintptr_t)backends_find(reader->trace->shown, span->backend);
	uint64_t *depth = index_get(&reader->range_depths,
				    INDEX_KEY(span->range.domain, span->pid, span->tid, backend));

	span->range.nests = true;
	if (event->type->class == CLASS_RANGE_PUSH) {
		span->state = SPAN_OPENING;
		++*depth;
		return;
	}
	span->start = event_number(event, RANGE_POP_START_TIME);
	span->state = *depth ? SPAN_WHOLE : SPAN_NO_OPENING;
	*depth -= *depth > 0;
}

struct range_path *spans_path(struct span_reader *reader, uint32_t pid, uint64_t id)
{
	struct path *known = index_get(&reader->paths, INDEX_KEY(NULL, pid, id));

	if (!known->is_numbered)
		*known = (struct path){ { reader->path_count++, NULL }, true };
	return &known->path;
}

static void describe_path(struct span_reader *reader, const struct event *event, struct span *span)
{
	uint64_t id = event_number(event, RANGE_PATH_PATH);
	uint64_t outer = event_number(event, RANGE_PATH_OUTER_PATH);
	struct range_path *path = spans_path(reader, span->pid, id);

	describe_range(reader, event, span, SPAN_RANGE_PATH);
	/* An outer path is the older one; a damaged trace must not make a cycle of them. */
	path->outer = outer && outer < id ? spans_path(reader, span->pid, outer) : NULL;
	span->range.path = path;
	span->range.nests = event_number(event, RANGE_PATH_NESTS);
	span->range.is_of_other_thread = event->type->fields.count > RANGE_PATH_OTHER_VTID &&
					 event_number(event, RANGE_PATH_OTHER_STREAM);
	if (span->range.is_of_other_thread)
		move_to_thread(reader, span, event_number(event, RANGE_PATH_OTHER_STREAM),
			       event_number(event, RANGE_PATH_OTHER_VTID));
}

static void describe_value(const struct event *event, struct span *span)
{
	span->kind = SPAN_VALUE;
	span->name = event_text(event, PRINT_EXPRESSION);
	span->arguments = (struct arguments){ .event = event, .next = PRINT_VALUE };
	span->value.number = strtod(event_text(event, PRINT_VALUE), NULL);
	span->value.is_number = event_number(event, PRINT_KIND) <= THAPI_REAL &&
				__builtin_isfinite(span->value.number);
}

static void describe_published(struct span_reader *reader, const struct event *event,
			       struct span *span)
{
	const char *type = event_text(event, PUBLISHED_TYPE);

	span->kind = SPAN_OPERATION;
	span->backend = event_text(event, PUBLISHED_STREAM);
	span->name = event_text(event, PUBLISHED_NAME);
	span->arguments = (struct arguments){ .event = event, .next = PUBLISHED_ARGUMENTS };
	if (!strcmp(type, "begin")) {
		open_slot(reader, span, event_number(event, PUBLISHED_CORRELATION));
	} else if (!strcmp(type, "end")) {
		close_slot(reader, span, event_number(event, PUBLISHED_CORRELATION));
	} else {
		span->kind = SPAN_NOTICE;
		span->arguments.next = PUBLISHED_TYPE;
	}
}

void spans_add_toggle(struct span_reader *reader, const struct span *at, bool is_on)
{
	struct span *region = index_get_by_word(&reader->recordings_by_pid, at->pid);

	if (is_on == (region->state == SPAN_OPENING))
		return;
	if (!region->name)
		ARRAY_APPEND(reader->recordings, region);
	if (is_on)
		*region = *at;
	region->kind = SPAN_RECORDING;
	region->state = is_on ? SPAN_OPENING : SPAN_WHOLE;
	region->end = at->end;
	spans_give(reader, region);
}

void spans_add_annotation(struct span_reader *reader, const struct event *event, struct span *span)
{
	switch (event->type->class) {
	case CLASS_RANGE_PUSH:
	case CLASS_RANGE_POP:
		describe_nested(reader, event, span);
		break;
	case CLASS_RANGE_START:
		describe_range(reader, event, span, SPAN_RANGE);
		open_slot(reader, span, event_number(event, RANGE_START_ID));
		break;
	case CLASS_RANGE_END:
		describe_range(reader, event, span, SPAN_RANGE);
		close_slot(reader, span, event_number(event, RANGE_END_ID));
		span->start = event_number(event, RANGE_END_START_TIME);
		move_to_thread(reader, span, event_number(event, RANGE_END_START_STREAM),
			       event_number(event, RANGE_END_START_VTID));
		break;
	case CLASS_RANGE_PATH:
		describe_path(reader, event, span);
		break;
	case CLASS_MARK:
		describe_range(reader, event, span, SPAN_MARK);
		break;
	case CLASS_PRINT:
		describe_value(event, span);
		break;
	case CLASS_PUBLISHED:
		if (!spans_are_wanted(reader, SPAN_OPERATION) &&
		    !spans_are_wanted(reader, SPAN_NOTICE))
			return;
		describe_published(reader, event, span);
		break;
	case CLASS_TOGGLE_START:
	case CLASS_TOGGLE_STOP:
		spans_add_toggle(reader, span, event->type->class == CLASS_TOGGLE_START);
		return;
	default:
		return;
	}
	spans_give(reader, span);
}

const char *span_tally_name(const struct trace *trace, const struct span *span, struct buffer *room)
{
	size_t length = strlen(span->name);
	size_t domain = strlen(span->range.domain);
	size_t start = domain && domain < length ? domain + 1 : 0;
	size_t end = start + range_name_folded_length(span->name + start, length - start);

	if (end == length || span->kind == SPAN_MARK || trace->run->description.format < 2)
		return span->name;
	room->size = 0;
	buffer_add(room, span->name, end);
	buffer_add(room, "", 1);
	return room->bytes;
}

static void keep_slot(UNUSED void *slot)
{
}

void spans_end_annotations(struct span_reader *reader, uint64_t last_ticks)
{
	FOR_EACH (region, reader->recordings) {
		if ((*region)->state != SPAN_OPENING)
			continue;
		(*region)->state = SPAN_UNFINISHED;
		(*region)->end = last_ticks;
		spans_give(reader, *region);
	}
	tdestroy(reader->open_slots, keep_slot);
}
