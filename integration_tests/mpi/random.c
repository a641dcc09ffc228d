/*
 * random SEED ROUNDS: every rank draws the same plan of messages, and plays its own part in it.
 * No two messages have the same size, so a pair is right if its ends agree on that.
 * Rank 0 prints how many messages there were.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_MESSAGES 12 /* in a round */
#define MOST_REQUESTS (2 * MOST_MESSAGES)
#define LARGEST 16384
#define COMMUNICATORS 4

enum wildcards { EXACT, ANY_TAG, ANY_SOURCE_AND_TAG, ANY_SOURCE };

struct message {
	int source, destination, tag, size;
	enum wildcards wildcards;
};

static uint64_t shared_state, own_state;
static int sizes_used;
static char sent[LARGEST];
static char received[MOST_MESSAGES][LARGEST];
static MPI_Request requests[MOST_REQUESTS], persistent[MOST_REQUESTS];
static int request_count, persistent_count;

static int draw(uint64_t *state, int choices)
{
	*state = *state * 6364136223846793005 + 1442695040888963407;
	return (int)((*state >> 33) % (unsigned)choices);
}

static int by_wildcards(const void *left, const void *right)
{
	const struct message *a = left;
	const struct message *b = right;

	return a->wildcards != b->wildcards ? (int)a->wildcards - (int)b->wildcards
					    : a->size - b->size;
}

/* A wildcard must not take the message that a later receive needs. So either all that a rank gets
 * in a round comes from one source with one tag, or the wildcards are posted last. */
static int plan_round(struct message *plan, int ranks)
{
	int count = 1 + draw(&shared_state, MOST_MESSAGES);
	bool has_one_source = draw(&shared_state, 2);
	int shift = draw(&shared_state, ranks);

	for (struct message *each = plan; each < plan + count; each++) {
		each->destination = draw(&shared_state, ranks);
		each->source = has_one_source ? (each->destination + shift) % ranks
					      : draw(&shared_state, ranks);
		each->tag = has_one_source ? shift % 2 : draw(&shared_state, 3);
		each->wildcards = draw(&shared_state, has_one_source ? 4 : 3);
		each->size = ++sizes_used;
	}
	if (!has_one_source)
		qsort(plan, (size_t)count, sizeof(*plan), by_wildcards);
	return count;
}

static void start_persistent(void)
{
	MPI_Start(&persistent[persistent_count]);
	requests[request_count++] = persistent[persistent_count++];
}

static void receive(const struct message *message, char *buffer, MPI_Comm among, bool blocks)
{
	int source = message->wildcards >= ANY_SOURCE_AND_TAG ? MPI_ANY_SOURCE : message->source;
	int tag = message->wildcards == EXACT || message->wildcards == ANY_SOURCE ? message->tag
										  : MPI_ANY_TAG;
	bool is_plain = draw(&own_state, 3);
	MPI_Message matched;

	if (blocks && is_plain) {
		MPI_Recv(buffer, LARGEST, MPI_BYTE, source, tag, among, MPI_STATUS_IGNORE);
	} else if (blocks) {
		MPI_Mprobe(source, tag, among, &matched, MPI_STATUS_IGNORE);
		MPI_Imrecv(buffer, LARGEST, MPI_BYTE, &matched, &requests[request_count++]);
	} else if (is_plain) {
		MPI_Irecv(buffer, LARGEST, MPI_BYTE, source, tag, among,
			  &requests[request_count++]);
	} else {
		MPI_Recv_init(buffer, LARGEST, MPI_BYTE, source, tag, among,
			      &persistent[persistent_count]);
		start_persistent();
	}
}

static void send(const struct message *message, MPI_Comm among, bool blocks)
{
	int way = draw(&own_state, 3);
	int to = message->destination;

	if (blocks) {
		(way ? MPI_Send : MPI_Ssend)(sent, message->size, MPI_BYTE, to, message->tag,
					     among);
	} else if (way) {
		(way == 1 ? MPI_Isend : MPI_Issend)(sent, message->size, MPI_BYTE, to, message->tag,
						    among, &requests[request_count++]);
	} else {
		MPI_Send_init(sent, message->size, MPI_BYTE, to, message->tag, among,
			      &persistent[persistent_count]);
		start_persistent();
	}
}

/* Returns whether that was surely the last. */
static bool complete_some(void)
{
	MPI_Status own[MOST_REQUESTS];
	MPI_Status *statuses = draw(&own_state, 2) ? own : MPI_STATUSES_IGNORE;
	MPI_Request *one = &requests[draw(&own_state, request_count)];
	int places[MOST_REQUESTS];
	int answer = 0;

	switch (draw(&own_state, 14)) {
	case 0:
		MPI_Waitall(request_count, requests, statuses);
		return true;
	case 1:
		MPI_Testall(request_count, requests, &answer, statuses);
		return answer;
	case 2:
		MPI_Waitany(request_count, requests, places, MPI_STATUS_IGNORE);
		break;
	case 3:
		MPI_Testany(request_count, requests, places, &answer, own);
		break;
	case 4:
		MPI_Waitsome(request_count, requests, &answer, places, statuses);
		break;
	case 5:
		MPI_Testsome(request_count, requests, &answer, places, statuses);
		break;
	case 6:
	case 7:
		MPI_Test(one, &answer, MPI_STATUS_IGNORE);
		break;
	default:
		MPI_Wait(one, own);
	}
	return false;
}

/* Either its sends block, after all receives are posted, or its later receives do. */
static void play_round(MPI_Comm among)
{
	struct message plan[MOST_MESSAGES];
	int rank;
	int ranks;

	MPI_Comm_rank(among, &rank);
	MPI_Comm_size(among, &ranks);

	int count = plan_round(plan, ranks);
	bool sends_block = draw(&shared_state, 2);
	int posted_first = sends_block ? count : draw(&shared_state, count);

	for (int i = 0; i < posted_first; i++)
		if (plan[i].destination == rank)
			receive(&plan[i], received[i], among, false);
	for (int i = 0; i < count; i++)
		if (plan[i].source == rank)
			send(&plan[i], among, sends_block);
	for (int i = posted_first; i < count; i++)
		if (plan[i].destination == rank)
			receive(&plan[i], received[i], among, true);
	while (request_count && !complete_some())
		;
	while (persistent_count)
		MPI_Request_free(&persistent[--persistent_count]);
	request_count = 0;
}

int main(int argc, char **argv)
{
	MPI_Comm communicators[COMMUNICATORS] = { MPI_COMM_WORLD };
	int rounds = argc == 3 ? atoi(argv[2]) : 0;
	int rank;

	if (rounds < 1 || rounds * MOST_MESSAGES > LARGEST)
		return 2;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	shared_state = strtoull(argv[1], NULL, 10);
	own_state = shared_state * 1000 + (unsigned)rank;
	MPI_Comm_dup(MPI_COMM_WORLD, &communicators[1]);
	MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &communicators[2]);
	MPI_Comm_split(MPI_COMM_WORLD, rank ? 0 : MPI_UNDEFINED, -rank, &communicators[3]);
	for (int round = 0; round < rounds; round++) {
		MPI_Comm among = communicators[draw(&shared_state, COMMUNICATORS)];

		if (among != MPI_COMM_NULL)
			play_round(among);
		/* Rank 0 is not in every round, and so learns from rank 1 how far the plan has
		 * come. The barrier keeps wildcards from the next round's messages. */
		MPI_Bcast(&shared_state, 1, MPI_UINT64_T, 1, MPI_COMM_WORLD);
		MPI_Bcast(&sizes_used, 1, MPI_INT, 1, MPI_COMM_WORLD);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	if (!rank)
		printf("%d\n", sizes_used);
	return MPI_Finalize();
}
