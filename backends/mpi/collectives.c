/* The bytes that this rank gives to a collective. Only its significant arguments are looked at. */
#include "backends/mpi/requests.h"

static uint64_t block_bytes(const struct blocks *blocks, int index)
{
	int64_t count = blocks->count;

	if (blocks->counts)
		count = blocks->are_counts_large ? ((const int64_t *)blocks->counts)[index]
						 : ((const int *)blocks->counts)[index];
	return bytes_of(count,
			blocks->types && count ? handle_at(blocks->types, index) : blocks->type);
}

static uint64_t all_bytes(const struct blocks *blocks, int count)
{
	uint64_t bytes = 0;

	if (!blocks->counts)
		return block_bytes(blocks, 0) * (uint64_t)count;
	for (int i = 0; i < count; i++)
		bytes += block_bytes(blocks, i);
	return bytes;
}

/* In place, a rank's one block is among all the others'. */
static uint64_t own_bytes(const struct blocks *blocks, mpi_handle comm)
{
	return block_bytes(blocks, blocks->counts ? ask(mpi.Comm_rank, comm) : 0);
}

static int peer_count(mpi_handle comm)
{
	return ask(ask(mpi.Comm_test_inter, comm) ? mpi.Comm_remote_size : mpi.Comm_size, comm);
}

/* Between two groups the root's own group passes a constant, and the other the root's rank. */
static bool is_in_roots_group(int root)
{
	return root == mpi.abi.root || root == mpi.abi.proc_null;
}

static bool is_root(int root, mpi_handle comm)
{
	if (is_in_roots_group(root))
		return root == mpi.abi.root;
	return root == ask(mpi.Comm_rank, comm) && !ask(mpi.Comm_test_inter, comm);
}

static void submit(struct mpi_call *state, enum pattern pattern, mpi_handle comm, int root,
		   uint64_t bytes)
{
	request_submit(
		state,
		&(struct description){ OPERATION_COLLECTIVE, pattern, comm, root, .bytes = bytes },
		0);
}

void mpi_synchronise(struct mpi_call *state, enum pattern pattern, mpi_handle comm)
{
	if (state->is_known)
		submit(state, pattern, comm, 0, NO_BYTES);
}

void mpi_broadcast(struct mpi_call *state, int root, mpi_handle comm)
{
	if (state->is_known)
		submit(state, PATTERN_ONE_TO_ALL, comm, root,
		       is_root(root, comm) ? block_bytes(&state->given, 0) : NO_BYTES);
}

void mpi_scatter(struct mpi_call *state, int root, mpi_handle comm)
{
	if (state->is_known)
		submit(state, PATTERN_ONE_TO_ALL, comm, root,
		       is_root(root, comm) ? all_bytes(&state->given, peer_count(comm)) : NO_BYTES);
}

void mpi_gather(struct mpi_call *state, int root, mpi_handle comm)
{
	if (state->is_known)
		submit(state, PATTERN_ALL_TO_ONE, comm, root,
		       is_in_roots_group(root) ? NO_BYTES : own_bytes(&state->given, comm));
}

void mpi_share(struct mpi_call *state, enum pattern pattern, mpi_handle comm)
{
	if (state->is_known)
		submit(state, pattern, comm, 0, own_bytes(&state->given, comm));
}

void mpi_all_to_all(struct mpi_call *state, mpi_handle comm)
{
	if (state->is_known)
		submit(state, PATTERN_ALL_TO_ALL, comm, 0,
		       all_bytes(&state->given, peer_count(comm)));
}

void mpi_reduce_scatter(struct mpi_call *state, mpi_handle comm)
{
	if (state->is_known)
		submit(state, PATTERN_ALL_TO_ALL, comm, 0,
		       all_bytes(&state->given, ask(mpi.Comm_size, comm)));
}

static int destination_count(int topology, mpi_handle comm)
{
	int count = 0;
	int other;

	if (topology == mpi.abi.cartesian)
		return 2 * ask(mpi.Cartdim_get, comm);
	if (topology == mpi.abi.graph)
		mpi.Graph_neighbors_count(comm, ask(mpi.Comm_rank, comm), &count);
	else
		mpi.Dist_graph_neighbors_count(comm, &other, &count, &other);
	return count;
}

static bool is_past_the_edge(mpi_handle grid, int neighbour)
{
	int ranks[2];

	mpi.Cart_shift(grid, neighbour / 2, 1, &ranks[0], &ranks[1]);
	return ranks[neighbour % 2] == mpi.abi.proc_null;
}

void mpi_neighbours(struct mpi_call *state, enum neighbour_blocks blocks, mpi_handle comm)
{
	if (!state->is_known)
		return;

	int topology = ask(mpi.Topo_test, comm);
	int count = destination_count(topology, comm);
	uint64_t bytes = NO_BYTES;

	for (int i = 0; i < count; i++) {
		if (topology == mpi.abi.cartesian && is_past_the_edge(comm, i))
			continue;
		if (bytes == NO_BYTES || blocks == SAME_BLOCK_FOR_ALL)
			bytes = 0;
		bytes += block_bytes(&state->given, i);
	}
	submit(state, PATTERN_NEIGHBOURS, comm, 0, bytes);
}
