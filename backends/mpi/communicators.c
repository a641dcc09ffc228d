#include "backends/mpi/communicators.h"

#include <stdlib.h>
#include <unistd.h>

#include "backends/mpi/hooks.h"
#include "backends/mpi/numbering.h"

int own_world_rank = -1;

static struct handle_map by_handle;
static mpi_handle latest_handle;
static struct communicator *latest;
static struct communicator unknown;
/* The parent of those that have no other. */
static struct communicator launch;
/* Where to get the group of all ranks. */
static bool has_world;
static mpi_handle latest_session;

struct communicator *communicator_find(mpi_handle handle)
{
	handle = handle_value(handle);
	if (handle != latest_handle) {
		latest_handle = handle;
		latest = handle_map_get(&by_handle, handle);
	}
	return latest ? latest : &unknown;
}

struct communicator *communicator_get(mpi_handle handle)
{
	struct communicator *communicator = communicator_find(handle);

	communicator->references++;
	return communicator;
}

void communicator_release(struct communicator *communicator)
{
	if (--communicator->references || communicator == &unknown)
		return;
	numbering_forget(communicator);
	counts_free(&communicator->children);
	free(communicator->peers);
	free(communicator);
}

static void forget(mpi_handle handle)
{
	struct communicator *communicator = handle_map_remove(&by_handle, handle);

	latest_handle = 0;
	latest = NULL;
	if (communicator)
		communicator_release(communicator);
}

/* `signature` is the same for the children that only their order tells apart, and 0 if unknown. */
static void store_child(struct communicator *parent, uint64_t signature, mpi_handle handle,
			struct communicator child)
{
	uint64_t *count =
		parent->id && signature ? counts_find(&parent->children, signature, true) : NULL;
	uint64_t order = count ? ++*count : 0;
	struct communicator *stored = order ? malloc(sizeof(*stored)) : NULL;

	forget(handle);
	if (stored && handle_map_put(&by_handle, handle, stored)) {
		*stored = child;
		stored->id = hash_with(hash_with(parent->id, signature), order);
		stored->references = 1;
	} else {
		free(stored);
		free(child.peers);
	}
}

/* Frees the group. Returns a hash of its world ranks, or 0 if some have none. */
static uint64_t translate(mpi_handle group, mpi_handle world, int **world_ranks)
{
	int size = ask(mpi.Group_size, group);
	int comparison;
	uint64_t hash = hash_with(0, (uint64_t)size);

	*world_ranks = NULL;
	/* Translating takes quadratic time in Open MPI. */
	if (mpi.Group_compare(group, world, &comparison) || comparison != mpi.abi.identical) {
		int *ranks = calloc((size_t)size, sizeof(*ranks));

		*world_ranks = calloc((size_t)size, sizeof(*ranks));
		for (int i = 0; ranks && i < size; i++)
			ranks[i] = i;
		if (!ranks || !*world_ranks ||
		    mpi.Group_translate_ranks(group, size, ranks, world, *world_ranks))
			hash = 0;
		for (int i = 0; hash && i < size; i++)
			hash = (*world_ranks)[i] < 0 ? 0
						     : hash_with(hash, (uint64_t)(*world_ranks)[i]);
		free(ranks);
	}
	mpi.Group_free(&group);
	return hash;
}

static bool get_world_group(mpi_handle *group)
{
	mpi_handle used = __atomic_load_n(&latest_session, __ATOMIC_RELAXED);

	if (has_world)
		return !mpi.Comm_group(mpi.abi.world, group);
	return used && !mpi.Group_from_session_pset(used, "mpi://WORLD", group);
}

/* Returns a hash of its members that is the same in all of them, or 0. */
static uint64_t describe(mpi_handle handle, struct communicator *communicator)
{
	mpi_handle world = 0;
	mpi_handle group = 0;
	uint64_t hash = 0;

	if (!get_world_group(&world))
		return 0;
	communicator->rank = ask(mpi.Comm_rank, handle);
	communicator->size = ask(mpi.Comm_size, handle);
	if (!mpi.Comm_group(handle, &group))
		hash = translate(group, world, &communicator->peers);
	if (ask(mpi.Comm_test_inter, handle) && !mpi.Comm_remote_group(handle, &group)) {
		free(communicator->peers);
		communicator->remote_size = ask(mpi.Comm_remote_size, handle);

		uint64_t remote = translate(group, world, &communicator->peers);

		hash = hash && remote ? hash + remote : 0;
	}
	mpi.Group_free(&world);
	return hash;
}

/* `parent_handle` is 0 for the launch. */
static void add(mpi_handle parent_handle, uint64_t tag, mpi_handle handle)
{
	struct communicator child = { 0 };

	if (!session_keeps_events || handle == mpi.abi.null_comm)
		return;

	uint64_t members = describe(handle, &child);

	mpi_lock();

	struct communicator *parent = parent_handle ? communicator_get(parent_handle) : &launch;

	store_child(parent, members ? hash_with(members, tag) : 0, handle, child);
	if (parent_handle)
		communicator_release(parent);
	mpi_unlock();
}

static uint64_t hash_of_text(const char *text)
{
	return text ? handle_map_key_of(text, strlen(text)) : 0;
}

/* All ranks must find the same id, so only what is certainly the same in all of them counts. */
static void identify_launch(bool is_spawned)
{
	mpi_handle world = 0;

	if (!session_keeps_events || launch.id || !get_world_group(&world))
		return;

	int size = ask(mpi.Group_size, world);
	uint64_t name = size == 1 ? (uint64_t)getpid() : hash_of_text(getenv("PMIX_NAMESPACE"));

	own_world_rank = ask(mpi.Group_rank, world);
	launch.id = hash_with(hash_with(name, (uint64_t)size), is_spawned);
	mpi.Group_free(&world);
}

void communicators_start(bool is_spawned)
{
	has_world = true;
	identify_launch(is_spawned);
	add(0, 1, mpi.abi.world);
	add(0, 2, mpi.abi.self);
}

void mpi_session_used(const struct mpi_call *state, mpi_handle used)
{
	if (!state->is_known)
		return;
	__atomic_store_n(&latest_session, handle_value(used), __ATOMIC_RELAXED);
	identify_launch(false);
}

void mpi_session_ending(const struct mpi_call *state, const void *ending)
{
	mpi_handle expected = state->is_known && ending ? handle_at(ending, 0) : 0;

	__atomic_compare_exchange_n(&latest_session, &expected, 0, false, __ATOMIC_RELAXED,
				    __ATOMIC_RELAXED);
}

void mpi_derived(const struct mpi_call *state, mpi_handle parent, int tag, const void *made)
{
	if (state->is_known)
		add(parent, (uint64_t)tag, handle_at(made, 0));
}

void mpi_joined(const struct mpi_call *state, const char *tag, const void *made)
{
	if (state->is_known)
		add(0, hash_of_text(tag), handle_at(made, 0));
}

/* MPI is asked nothing, since a non-blocking duplicate may not be used yet. */
void mpi_duplicated(const struct mpi_call *state, mpi_handle original, const void *made)
{
	if (!state->is_known || !session_keeps_events)
		return;
	mpi_lock();

	struct communicator *parent = communicator_get(original);
	struct communicator child = { .rank = parent->rank,
				      .size = parent->size,
				      .remote_size = parent->remote_size };
	size_t bytes = sizeof(int) * (size_t)(child.remote_size ? child.remote_size : child.size);

	if (parent->peers && (child.peers = malloc(bytes)))
		memcpy(child.peers, parent->peers, bytes);
	store_child(parent, !parent->peers || child.peers, handle_at(made, 0), child);
	communicator_release(parent);
	mpi_unlock();
}

/* Callbacks may still use it during the call, and by its end another thread may have its handle. */
void mpi_freeing(struct mpi_call *state, const void *freed)
{
	state->freed.communicator = NULL;
	if (!state->is_known || !session_keeps_events || !freed)
		return;
	state->freed.handle = handle_at(freed, 0);
	mpi_lock();
	state->freed.communicator = communicator_get(state->freed.handle);
	mpi_unlock();
}

void mpi_freed(const struct mpi_call *state, int result)
{
	if (!state->freed.communicator)
		return;
	mpi_lock();
	if (!result && handle_map_get(&by_handle, state->freed.handle) == state->freed.communicator)
		forget(state->freed.handle);
	communicator_release(state->freed.communicator);
	mpi_unlock();
}
