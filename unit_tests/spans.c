/* Spans, from small traces that are written here byte by byte, and read by the real reader. */
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "unit_tests/unit.h"
#include "xprof/base/files.h"
#include "xprof/model/spans/spans.h"

#define PID 7
#define ALL_BUT_THREADS (SPAN_BIT(SPAN_THREAD) - 1)

/* An exit's id follows its entry's. */
enum { FINISH = 100, INNER = 102, LAUNCH = 104, NEWER = 106 };

static const char calls_schema[] =
	"{\"first_id\": 100, \"schema\": {\"backend\": \"cl\", \"events\": ["
	"{\"id\": 0, \"name\": \"test:clFinish_entry\"},"
	"{\"id\": 1, \"name\": \"test:clFinish_exit\", \"fields\": [%1$s]},"
	"{\"id\": 2, \"name\": \"test:inner_entry\"},"
	"{\"id\": 3, \"name\": \"test:inner_exit\", \"fields\": [%1$s]},"
	"{\"id\": 4, \"name\": \"test:launch_entry\"},"
	"{\"id\": 5, \"name\": \"test:launch_exit\", \"fields\": [%1$s]},"
	"{\"id\": 6, \"name\": \"test:newer\", \"fields\": ["
	"{\"name\": \"words\", \"type\": {\"kind\": \"text\"}},"
	"{\"name\": \"amount\", \"type\": {\"kind\": \"quaternion\", \"size\": 4}}]}]}}";
static const char failed_field[] =
	"{\"name\": \"failed\", \"type\": {\"kind\": \"unsigned\", \"size\": 1}}";

static struct run run;
static struct trace trace;
static struct buffer events; /* of the packet that is being made */
static uint64_t packet_count;

static int make_run(void **state)
{
	const char *place = getenv("TMPDIR");
	const char *own = file_read_text(SOURCE_DIRECTORY "/utils/format/tracer_schema.json", NULL);
	const char *schema =
		format_text("[{\"schema\": %s}, %s]", own, format_text(calls_schema, failed_field));

	(void)state;
	run = (struct run){
		.directory = mkdtemp(format_text("%s/spans-XXXXXX", place ? place : "/tmp")),
		.described = true,
		.description = { .transport = TRANSPORT_CTF, .clock.ticks_per_second = 1000000000 },
	};
	return !own || !run.directory ||
	       mkdir(format_text("%s/" RUN_TRACE_DIRECTORY, run.directory), 0700) ||
	       !file_create(format_text("%s/" RUN_SCHEMA_FILE, run.directory), schema,
			    strlen(schema)) ||
	       trace_open(&trace, &run, run.description.backends);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

static int remove_run(void **state)
{
	(void)state;
	return nftw(run.directory, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

/* Text fields take `texts` in turn, and the others `numbers`, by their place. */
static void add(uint16_t id, uint64_t ticks, const char *const *texts,
		const uint64_t numbers[MAX_FIELDS])
{
	const struct event_type *type = trace.schema.by_id[id];

	buffer_add(&events, &id, sizeof(id));
	buffer_add(&events, &ticks, sizeof(ticks));
	for (size_t i = 0; i < type->fields.count; i++) {
		const char *text = type->fields.items[i].size ? NULL : *texts++;

		if (text)
			buffer_add(&events, text, strlen(text) + 1);
		else
			buffer_add(&events, &numbers[i], type->fields.items[i].size);
	}
}

#define ADD(id, ticks, name, ...) \
	add(id, ticks, (const char *[]){ "cl", name, "GPU" }, (uint64_t[MAX_FIELDS]){ __VA_ARGS__ })
#define ENTER(id, ticks) ADD(id, ticks, "", 0)
#define LEAVE(id, ticks) ADD((id) + 1, ticks, "", 0)

/* Writes the events so far as a stream's next packet. */
static void end_packet(uint32_t stream, uint32_t tid)
{
	uint64_t bits = (sizeof(struct packet_header) + events.size) * CHAR_BIT;
	struct packet_header header = { .magic = CTF_MAGIC,
					.stream = stream,
					.last_ticks = UINT64_MAX,
					.content_bits = bits,
					.packet_bits = bits,
					.sequence = packet_count++,
					.vpid = PID,
					.vtid = tid };
	struct buffer file = { 0 };

	buffer_add(&file, &header, sizeof(header));
	buffer_add(&file, events.bytes, events.size);
	events.size = 0;
	assert_true(file_create(format_text("%s/" RUN_TRACE_DIRECTORY "/%" PRIu32 "-%" PRIu64,
					    run.directory, stream, header.sequence),
				file.bytes, file.size));
}

typedef ARRAY(struct span) span_list;

static bool keep(void *list, const struct span *span)
{
	struct span copy = *span;

	copy.name = span->kind == SPAN_RECORDING ? "recording" : keep_text(span->name);
	ARRAY_APPEND(*(span_list *)list, copy);
	return true;
}

static span_list read_spans(unsigned kinds, unsigned openings)
{
	span_list spans = { 0 };

	assert_null(
		spans_read(&trace, &(struct span_consumer){ kinds, openings, keep, &spans }, 1));
	return spans;
}

/* "clFinish 10-20; inner 30-40 unfinished" */
static const char *text_of(span_list spans)
{
	static const char *const states[] = { [SPAN_WHOLE] = "",
					      [SPAN_OPENING] = " opens",
					      [SPAN_NO_OPENING] = " no opening",
					      [SPAN_END_LOST] = " end lost",
					      [SPAN_UNFINISHED] = " unfinished" };
	const char *text = "";

	FOR_EACH (span, spans)
		text = format_text("%s%s%s %" PRIu64 "-%" PRIu64 "%s", text, text[0] ? "; " : "",
				   span->name, span->start, span->end, states[span->state]);
	return text;
}

/* Asking for openings takes another way through the reader, and must change nothing else. */
static void expect(const char *text)
{
	span_list with_openings = read_spans(ALL_BUT_THREADS, ALL_BUT_THREADS);
	span_list without = { 0 };

	FOR_EACH (span, with_openings)
		if (span->state != SPAN_OPENING)
			ARRAY_APPEND(without, *span);
	assert_string_equal(text_of(without), text);
	assert_string_equal(text_of(read_spans(ALL_BUT_THREADS, 0)), text);
	assert_int_equal(run.damage.count, 0);
}

TEST(a_call_has_its_times_its_outcome_its_stack_and_its_role)
{
	ADD(EVENT_STACK, 10, "", [STACK_STACK] = 99);
	ENTER(FINISH, 10);
	LEAVE(FINISH, 20);
	ENTER(INNER, 30);
	ADD(INNER + 1, 45, "", [FIELD_FAILED] = 1);
	end_packet(1, 1);
	expect("clFinish 10-20; inner 30-45");

	const struct span *calls = read_spans(SPAN_BIT(SPAN_CALL), 0).items;

	assert_true(!calls[0].call.failed && calls[1].call.failed);
	assert_true(calls[0].stack == 99 && calls[1].stack == 0);
	assert_int_equal(span_role(&calls[0]), ROLE_WAIT);
	assert_int_equal(span_role(&calls[1]), ROLE_OTHER);
}

TEST(an_inner_call_ends_first_and_opens_last)
{
	ENTER(FINISH, 10);
	ENTER(FINISH, 20);
	end_packet(1, 1);
	LEAVE(FINISH, 30);
	LEAVE(FINISH, 40);
	end_packet(1, 1);
	expect("clFinish 20-30; clFinish 10-40");
	assert_string_equal(
		text_of(read_spans(SPAN_BIT(SPAN_CALL), SPAN_BIT(SPAN_CALL))),
		"clFinish 10-10 opens; clFinish 20-20 opens; clFinish 20-30; clFinish 10-40");
}

TEST(an_outer_exit_ends_the_inner_calls_whose_exits_are_lost)
{
	ENTER(FINISH, 10);
	ENTER(INNER, 20);
	LEAVE(FINISH, 30);
	end_packet(1, 1);
	expect("inner 20-30 end lost; clFinish 10-30");
}

TEST(no_call_is_paired_across_a_gap)
{
	ENTER(FINISH, 10);
	ADD(EVENT_GAP, 20, "", 0);
	LEAVE(FINISH, 30);
	end_packet(1, 1);
	expect("clFinish 10-20 end lost");
}

TEST(a_ring_may_start_inside_a_call_and_inside_ranges)
{
	LEAVE(FINISH, 10);
	ADD(EVENT_RANGE_POP, 20, "pushed", [RANGE_POP_START_TIME] = 5);
	ADD(EVENT_RANGE_END, 25,
	    "started", [RANGE_END_START_TIME] = 6, [RANGE_END_START_STREAM] = 1);
	ENTER(FINISH, 30);
	LEAVE(FINISH, 40);
	end_packet(1, 1);
	expect("pushed 5-20 no opening; started 6-25 no opening; clFinish 30-40");
}

TEST(what_is_open_at_the_end_is_unfinished)
{
	ADD(EVENT_TOGGLE_START, 1, "", 0);
	ADD(EVENT_TOGGLE_STOP, 2, "", 0);
	ADD(EVENT_TOGGLE_START, 3, "", 0);
	ADD(EVENT_TOGGLE_START, 4, "", 0);
	ENTER(FINISH, 10);
	ENTER(INNER, 20);
	end_packet(1, 1);
	expect("recording 1-2; inner 20-20 unfinished; clFinish 10-20 unfinished; "
	       "recording 3-20 unfinished");
}

TEST(a_thread_does_not_end_the_call_of_the_one_that_had_its_stream)
{
	ENTER(FINISH, 10);
	end_packet(1, 1);
	LEAVE(FINISH, 20);
	end_packet(1, 2);
	expect("clFinish 10-10 unfinished");

	span_list threads = read_spans(SPAN_BIT(SPAN_THREAD), 0);

	assert_string_equal(text_of(threads), " 10-20");
	assert_int_equal(threads.items[0].thread->count, 2);
}

TEST(calls_nested_too_deeply_forget_the_outermost)
{
	for (uint64_t ticks = 1; ticks <= MAX_OPEN_CALLS + 1; ticks++)
		ENTER(FINISH, ticks);
	end_packet(1, 1);

	span_list calls = read_spans(SPAN_BIT(SPAN_CALL), 0);

	assert_int_equal(calls.count, MAX_OPEN_CALLS);
	assert_int_equal(calls.items[MAX_OPEN_CALLS - 1].start, 2);
}

TEST(threads_are_paired_apart_and_come_in_the_order_of_the_ends)
{
	ENTER(FINISH, 10);
	LEAVE(FINISH, 50);
	end_packet(1, 1);
	ENTER(FINISH, 20);
	LEAVE(FINISH, 30);
	ENTER(INNER, 40);
	LEAVE(INNER, 60);
	end_packet(2, 2);
	ADD(EVENT_MARK, 35, "mark", 0);
	end_packet(3, 3);
	expect("clFinish 20-30; mark 35-35; clFinish 10-50; inner 40-60");
}

TEST(samples_come_among_the_events)
{
	const struct stored_sample samples[] = { { .ns = 15 }, { .ns = 25 }, { .ns = 99 } };

	run.description.samples.taken = COUNT_OF(samples);
	assert_true(file_create(format_text("%s/" RUN_SAMPLES_FILE, run.directory), samples,
				sizeof(samples)));
	ENTER(FINISH, 10);
	LEAVE(FINISH, 20);
	ADD(EVENT_MARK, 30, "mark", 0);
	end_packet(1, 1);
	expect(" 15-15; clFinish 10-20;  25-25; mark 30-30;  99-99");
}

TEST(a_command_is_linked_to_its_call_whichever_thread_reports_it)
{
	ENTER(LAUNCH, 10);
	LEAVE(LAUNCH, 20);
	ENTER(LAUNCH, 30);
	LEAVE(LAUNCH, 40);
	end_packet(1, 1);
	ENTER(LAUNCH, 10);
	LEAVE(LAUNCH, 45);
	ADD(EVENT_COMMAND, 90, "kernel", [COMMAND_SUBMIT_STREAM] = 1, [COMMAND_SUBMIT_VTID] = 1,
	    [COMMAND_SUBMIT_TIME] = 10, [COMMAND_START_TIME] = 50, [COMMAND_DURATION_NS] = 25);
	end_packet(2, 2);
	expect("launch 10-20; launch 30-40; launch 10-45; kernel 50-75");

	const struct span *spans = read_spans(ALL_BUT_THREADS, 0).items;

	assert_ptr_equal(spans[3].thread, spans[0].thread);
	for (size_t i = 0; i < 3; i++)
		assert_int_equal(span_call_id(&trace, &spans[i]) == span_call_id(&trace, &spans[3]),
				 i == 0);
}

TEST(a_command_has_its_ranges_innermost_first)
{
	ADD(EVENT_RANGE_PATH, 1, "outer", [RANGE_PATH_PATH] = 1);
	ADD(EVENT_RANGE_PATH, 2, "inner", [RANGE_PATH_PATH] = 2, [RANGE_PATH_OUTER_PATH] = 1);
	ADD(EVENT_COMMAND, 3, "kernel", [COMMAND_RANGE_PATH] = 2);
	end_packet(1, 1);

	const struct span *spans = read_spans(ALL_BUT_THREADS, 0).items;

	assert_ptr_equal(spans[2].command.ranges, spans[1].range.path);
	assert_ptr_equal(spans[2].command.ranges->outer, spans[0].range.path);
	assert_null(spans[0].range.path->outer);
}

TEST(overlapping_ranges_have_slots_apart_which_are_reused)
{
	ADD(EVENT_RANGE_START, 1, "a", [RANGE_START_ID] = 11);
	ADD(EVENT_RANGE_START, 2, "b", [RANGE_START_ID] = 12);
	ADD(EVENT_RANGE_END, 3, "a", [RANGE_END_ID] = 11, [RANGE_END_START_TIME] = 1);
	ADD(EVENT_RANGE_START, 4, "c", [RANGE_START_ID] = 13);
	end_packet(1, 1);

	span_list spans = read_spans(SPAN_BIT(SPAN_RANGE), SPAN_BIT(SPAN_RANGE));

	assert_string_equal(text_of(spans), "a 1-1 opens; b 2-2 opens; a 1-3; c 4-4 opens");
	for (size_t i = 0; i < spans.count; i++)
		assert_int_equal(spans.items[i].slot, i == 1);
}

TEST(an_event_of_a_later_release_is_listed_and_is_no_damage)
{
	ENTER(FINISH, 10);
	ADD(NEWER, 15, "", 0, 12345);
	LEAVE(FINISH, 20);
	end_packet(1, 1);
	expect("clFinish 10-20");
	assert_string_equal(
		text_of(read_spans(SPAN_BIT(SPAN_EVENT), 0)),
		"test:clFinish_entry 10-10; test:newer 15-15; test:clFinish_exit 20-20");
}

TEST(a_cut_event_is_damage_and_the_next_packet_is_still_read)
{
	ADD(EVENT_MARK, 10, "cut", 0);
	events.size--;
	end_packet(1, 1);
	ADD(EVENT_MARK, 20, "whole", 0);
	end_packet(1, 1);
	assert_string_equal(text_of(read_spans(ALL_BUT_THREADS, 0)), "whole 20-20");
	assert_int_equal(run.damage.count, 1);
}

static bool keep_one(void *list, const struct span *span)
{
	return !keep(list, span);
}

TEST(a_consumer_that_has_had_enough_does_not_stop_another)
{
	span_list first = { 0 };
	span_list all = { 0 };
	const struct span_consumer consumers[] = { { ALL_BUT_THREADS, 0, keep_one, &first },
						   { ALL_BUT_THREADS, 0, keep, &all } };

	ADD(EVENT_MARK, 10, "a", 0);
	ADD(EVENT_MARK, 20, "b", 0);
	end_packet(1, 1);
	assert_null(spans_read(&trace, consumers, COUNT_OF(consumers)));
	assert_string_equal(text_of(first), "a 10-10");
	assert_string_equal(text_of(all), "a 10-10; b 20-20");
}

#define IN_A_RUN(test) cmocka_unit_test_setup_teardown(test, make_run, remove_run)

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_A_RUN(a_call_has_its_times_its_outcome_its_stack_and_its_role),
		IN_A_RUN(an_inner_call_ends_first_and_opens_last),
		IN_A_RUN(an_outer_exit_ends_the_inner_calls_whose_exits_are_lost),
		IN_A_RUN(no_call_is_paired_across_a_gap),
		IN_A_RUN(a_ring_may_start_inside_a_call_and_inside_ranges),
		IN_A_RUN(what_is_open_at_the_end_is_unfinished),
		IN_A_RUN(a_thread_does_not_end_the_call_of_the_one_that_had_its_stream),
		IN_A_RUN(calls_nested_too_deeply_forget_the_outermost),
		IN_A_RUN(threads_are_paired_apart_and_come_in_the_order_of_the_ends),
		IN_A_RUN(samples_come_among_the_events),
		IN_A_RUN(a_command_is_linked_to_its_call_whichever_thread_reports_it),
		IN_A_RUN(a_command_has_its_ranges_innermost_first),
		IN_A_RUN(overlapping_ranges_have_slots_apart_which_are_reused),
		IN_A_RUN(an_event_of_a_later_release_is_listed_and_is_no_damage),
		IN_A_RUN(a_cut_event_is_damage_and_the_next_packet_is_still_read),
		IN_A_RUN(a_consumer_that_has_had_enough_does_not_stop_another),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
