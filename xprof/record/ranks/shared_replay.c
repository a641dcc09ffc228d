#include "xprof/record/ranks/shared_replay.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "utils/format/clock.h"
#include "xprof/base/files.h"
#include "xprof/base/paths.h"
#include "xprof/base/waiting.h"

/* For a process that has not even started. */
#define START_WAIT_NS (5 * SECOND_NS)
/* For one rank from a process that has. A launcher ends the job if one dies. */
#define RANK_WAIT_NS (600 * SECOND_NS)
#define BUFFER_SIZE (1 << 20)

struct shared_replay {
	const char *directory;
	uint32_t self, size;
	uint64_t start_ns;
	uint32_t *readers; /* by rank */
	struct rank_set ranks;
	struct rank_set given_up; /* processes */
};

static const char *mark_of(const struct shared_replay *replay, uint32_t process)
{
	return format_text("%s/started-%u", replay->directory, process);
}

static const char *file_of(const struct shared_replay *replay, uint32_t rank)
{
	return format_text("%s/%u", replay->directory, rank);
}

/* The files are in this version's own layout, and depend on the options. */
static uint64_t key_of(const struct membership *self, char *const *words)
{
	const char *text = format_text(PACKAGE_VERSION "\n%s\n%u", self->id, self->size);

	while (*++words)
		text = join_text(text, "\n", *words);
	return content_hash(text, strlen(text));
}

struct shared_replay *shared_replay_join(const struct job *job, const struct membership *self,
					 char *const *words)
{
	struct shared_replay *replay = allocate(sizeof(*replay));
	uint32_t place = 0;

	*replay = (struct shared_replay){
		.directory = job_path(job, format_text(".replay-%016" PRIx64, key_of(self, words))),
		.self = self->rank,
		.size = self->size,
		.start_ns = clock_monotonic_ns(),
		.ranks = job_started_ranks(job),
	};
	replay->readers =
		allocate((size_t)replay->ranks.word_count * 64 * sizeof(*replay->readers));
	FOR_EACH_RANK (rank, &replay->ranks)
		replay->readers[rank] = place++ % self->size;
	/* One without a share could come after the directory is removed. */
	if (self->rank >= replay->ranks.count)
		return replay;
	path_refuse_if_planted("--replay", replay->directory);
	if (mkdir(replay->directory, 0700) && errno != EEXIST)
		return NULL;
	file_create(mark_of(replay, self->rank), "", 0);
	return replay;
}

struct rank_set shared_replay_share(const struct shared_replay *replay)
{
	struct rank_set share = { 0 };

	FOR_EACH_RANK (rank, &replay->ranks)
		if (replay->readers[rank] == replay->self)
			rank_set_add(&share, rank);
	return share;
}

static bool open_file(struct exchange *file, const char *path, bool is_reading)
{
	*file = (struct exchange){ fopen(path, is_reading ? "re" : "we"), path, is_reading };
	if (!file->stream && errno != ENOENT)
		exchange_give_up(file);
	if (file->stream)
		setvbuf(file->stream, allocate(BUFFER_SIZE), _IOFBF, BUFFER_SIZE);
	return file->stream;
}

bool shared_replay_begin_file(const struct shared_replay *replay, uint32_t rank,
			      struct exchange *file)
{
	return open_file(file, format_text("%s.draft", file_of(replay, rank)), false);
}

bool shared_replay_end_file(const struct shared_replay *replay, uint32_t rank,
			    struct exchange *file)
{
	if (!fclose(file->stream) && !rename(file->path, file_of(replay, rank)))
		return true;
	if (errno != ENOENT && errno != ESTALE)
		exchange_give_up(file);
	return false;
}

static bool is_still_expected(const struct shared_replay *replay, uint32_t process)
{
	return clock_monotonic_ns() - replay->start_ns < START_WAIT_NS ||
	       !access(mark_of(replay, process), F_OK);
}

bool shared_replay_await(struct shared_replay *replay, uint32_t rank, struct exchange *file)
{
	uint32_t reader = rank_set_has(&replay->ranks, rank) ? replay->readers[rank] : 0;
	const char *path = file_of(replay, rank);
	struct wait wait = { .limit_ns = RANK_WAIT_NS };

	if (!reader)
		return false;
	while (!open_file(file, path, true)) {
		USE_ARENA(NULL);

		if (rank_set_has(&replay->given_up, reader))
			return false;
		if (is_still_expected(replay, reader) && wait_goes_on(&wait, -1))
			continue;
		if (!replay->given_up.count)
			say("process %u of the replay has not delivered rank %u, so the first reads its share too",
			    reader, rank);
		rank_set_add(&replay->given_up, reader);
	}
	return true;
}

void shared_replay_remove(const struct shared_replay *replay)
{
	DIR *directory = opendir(replay->directory);

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		unlinkat(dirfd(directory), entry->d_name, 0);
	if (directory)
		closedir(directory);
	rmdir(replay->directory);
}
