/* Pairing the ends of messages. A test's ends that belong together have the same size. */
#include "xprof/model/messages/pairing.h"

#include "unit_tests/unit.h"

#include <stdlib.h>

struct outcome {
	uint64_t pairs, lone_sends, lone_receives;
};

static void count(const struct message_end *send, const struct message_end *receive, void *context)
{
	struct outcome *outcome = context;

	if (send && receive) {
		assert_int_equal(send->bytes, receive->bytes);
		assert_true(!send->is_receive && receive->is_receive);
	}
	outcome->pairs += send && receive;
	outcome->lone_sends += !receive;
	outcome->lone_receives += !send;
}

static struct message_end end_of(uint64_t number, uint64_t bytes, uint64_t ns)
{
	return (struct message_end){ { 7, number, 0, 1, 0 }, .bytes = bytes, .ns = ns };
}

static void add(struct pairing *pairing, struct message_end end, bool is_receive)
{
	end.is_receive = is_receive;
	pairing_add(pairing, &end);
}

static void expect(struct pairing *pairing, struct outcome expected)
{
	struct outcome outcome = { 0 };

	assert_null(pairing_finish(pairing, count, &outcome));
	assert_memory_equal(&outcome, &expected, sizeof(outcome));
}

static struct pairing *with_many(uint64_t messages)
{
	struct pairing *pairing = pairing_create();

	for (uint64_t i = 1; i <= messages; i++)
		add(pairing, end_of(i, i, i), false);
	for (uint64_t i = messages + 1; i > 1; i--)
		add(pairing, end_of(i, i, i), true);
	return pairing;
}

TEST(more_than_memory_holds)
{
	expect(with_many(200000), (struct outcome){ 199999, 1, 1 });
}

TEST(a_temporary_file_that_fails_is_reported)
{
	struct outcome outcome = { 0 };

	setenv("TMPDIR", "/absent", 1);
	assert_string_equal(pairing_finish(with_many(200000), count, &outcome),
			    "a temporary file in '/absent' failed: No such file or directory");
	unsetenv("TMPDIR");
}

TEST(unknown_numbers_and_other_channels_do_not_pair)
{
	struct pairing *pairing = pairing_create();
	struct message_end other_tag = end_of(1, 9, 2);

	other_tag.message.tag = 1;
	add(pairing, end_of(0, 1, 1), false);
	add(pairing, end_of(0, 1, 2), true);
	add(pairing, end_of(1, 2, 1), false);
	add(pairing, other_tag, true);
	expect(pairing, (struct outcome){ 0, 2, 2 });
}

TEST(launches_pair_only_if_they_took_turns)
{
	struct pairing *pairing = pairing_create();

	for (uint64_t launch = 0; launch < 2; launch++) {
		add(pairing, end_of(1, launch, 10 * launch), false);
		add(pairing, end_of(1, launch, 10 * launch + 5), true);
		add(pairing, end_of(2, launch, launch), false);
		add(pairing, end_of(2, launch, 5 - launch), true);
	}
	expect(pairing, (struct outcome){ 2, 2, 2 });
}

TEST(a_cancelled_send_makes_no_wrong_pair)
{
	struct pairing *pairing = pairing_create();
	struct message_end cancellation = end_of(1, 10, 3);

	add(pairing, end_of(1, 10, 1), false);
	add(pairing, end_of(2, 20, 2), false);
	pairing_cancel(pairing, &cancellation);
	add(pairing, end_of(2, 30, 4), false);
	add(pairing, end_of(1, 20, 5), true);
	add(pairing, end_of(2, 30, 6), true);
	expect(pairing, (struct outcome){ 1, 1, 1 });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(more_than_memory_holds),
		cmocka_unit_test(a_temporary_file_that_fails_is_reported),
		cmocka_unit_test(unknown_numbers_and_other_channels_do_not_pair),
		cmocka_unit_test(launches_pair_only_if_they_took_turns),
		cmocka_unit_test(a_cancelled_send_makes_no_wrong_pair),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
