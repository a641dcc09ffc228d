/* After the magic come records: a head, its numbers, and a text that is padded to whole words. */
#include "xprof/store/job/summary_file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/base/memory.h"
#include "xprof/base/paths.h"

#define MAGIC "THAPIsum"
#define WORD sizeof(uint64_t)
#define HEAD_WORDS (sizeof(struct head) / WORD)

struct head {
	uint32_t kind;
	uint32_t numbers;
	uint64_t text_words;
};

struct buffer summary_file_start(void)
{
	struct buffer file = { 0 };

	buffer_add_text(&file, MAGIC);
	return file;
}

void summary_file_add(struct buffer *file, struct summary_record record)
{
	struct head head = { record.kind, (uint32_t)record.count, strlen(record.text) / WORD + 1 };

	buffer_add(file, &head, sizeof(head));
	if (record.count)
		buffer_add(file, record.numbers, record.count * WORD);
	strncpy(buffer_room(file, head.text_words * WORD), record.text, head.text_words * WORD);
	file->size += head.text_words * WORD;
}

bool summary_file_write(const struct job *job, const struct rank_set *ranks,
			const struct buffer *file)
{
	const char *directory = job_path(job, JOB_SUMMARIES_DIRECTORY);

	directory_make(directory, 0700);
	return file_replace(directory, format_text("%u+%u", rank_set_next(ranks, 0), ranks->count),
			    file->bytes, file->size);
}

bool summary_file_take(struct file_content *records, struct summary_record *record)
{
	const struct head *head = (const void *)records->bytes;
	size_t words = records->size / WORD;

	if (words < HEAD_WORDS || !head->text_words || head->text_words > words ||
	    HEAD_WORDS + head->numbers + head->text_words > words)
		return false;

	size_t size = (HEAD_WORDS + head->numbers + head->text_words) * WORD;
	const uint64_t *numbers = (const void *)(head + 1);

	*record = (struct summary_record){ head->kind, head->numbers, numbers,
					   (const char *)(numbers + head->numbers) };
	records->bytes += size;
	records->size -= size;
	return !records->bytes[-1];
}

void summary_files_visit(const struct job *job,
			 void (*visit)(struct file_content records, void *context), void *context)
{
	DIR *directory = opendir(job_path(job, JOB_SUMMARIES_DIRECTORY));
	struct file_content file;

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		if (!name_is_two_numbers(entry->d_name, '+') ||
		    !file_read_at(dirfd(directory), entry->d_name, &file))
			continue;
		if (file.size > WORD && !memcmp(file.bytes, MAGIC, WORD))
			visit((struct file_content){ file.bytes + WORD, file.size - WORD },
			      context);
		free(file.bytes);
	}
	if (directory)
		closedir(directory);
}

uint64_t summaries_count_ranks(const struct job *job)
{
	DIR *directory = opendir(job_path(job, JOB_SUMMARIES_DIRECTORY));
	uint64_t count = 0;

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (name_is_two_numbers(entry->d_name, '+'))
			count += strtoul(strchr(entry->d_name, '+') + 1, NULL, 10);
	if (directory)
		closedir(directory);
	return count;
}
