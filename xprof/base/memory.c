#include "xprof/base/memory.h"

#include <obstack.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

/* An obstack's sizes are ints. */
#define LARGEST_OBJECT (1u << 30)
#define CHUNK_SIZE (64 << 10)
#define FIRST_CAPACITY 4

/* AddressSanitizer cannot see the edges of an obstack's objects. So under it they come from
 * malloc(), and the obstack only lists them. */
struct arena {
	struct obstack stack;
};

static struct arena *in_use;

void out_of_memory(void)
{
	fputs("THAPI: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

struct arena *arena_create(void)
{
	struct arena *arena = malloc(sizeof(*arena));

	if (!arena)
		out_of_memory();
	obstack_alloc_failed_handler = out_of_memory;
	obstack_begin(&arena->stack, CHUNK_SIZE);
	return arena;
}

void arena_free(struct arena *arena)
{
	if (!arena)
		return;

	void **objects = obstack_base(&arena->stack);

	for (size_t i = 0; i < obstack_object_size(&arena->stack) / sizeof(void *); i++)
		free(objects[i]);
	obstack_free(&arena->stack, NULL);
	free(arena);
}

struct arena *arena_use(struct arena *arena)
{
	struct arena *previous = in_use;

	in_use = arena;
	return previous;
}

static struct obstack *pool(void)
{
	static struct arena *lasting;

	if (!lasting)
		lasting = arena_create();
	return &(in_use ? in_use : lasting)->stack;
}

static void *listed(void *object)
{
	if (!object)
		out_of_memory();
	obstack_ptr_grow(pool(), object);
	return object;
}

void *allocate(size_t size)
{
	if (size > LARGEST_OBJECT)
		out_of_memory();
	if (UNDER_ADDRESS_SANITIZER)
		return listed(calloc(1, size));
	return memset(obstack_alloc(pool(), (int)size), 0, size);
}

void *allocate_shared(size_t size)
{
	void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (bytes == MAP_FAILED)
		out_of_memory();
	return bytes;
}

char *copy_text(const char *text, size_t length)
{
	return memcpy(allocate(length + 1), text, length);
}

char *keep_text(const char *text)
{
	return copy_text(text, strlen(text));
}

char *vformat_text(const char *format, va_list arguments)
{
	char *text;

	if (UNDER_ADDRESS_SANITIZER)
		return listed(vasprintf(&text, format, arguments) < 0 ? NULL : text);
	obstack_vprintf(pool(), format, arguments);
	obstack_1grow(pool(), '\0');
	return obstack_finish(pool());
}

char *format_text(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	char *text = vformat_text(format, arguments);

	va_end(arguments);
	return text;
}

const char *join_text(const char *list, const char *separator, const char *item)
{
	return list && list[0] ? format_text("%s%s%s", list, separator, item) : item;
}

/* The capacity is the count's next power of two, so it need not be stored. */
void *array_with_room(void *items, size_t count, size_t item_size)
{
	if (!count)
		return allocate(FIRST_CAPACITY * item_size);
	if (count < FIRST_CAPACITY || count & (count - 1))
		return items;
	return memcpy(allocate(2 * count * item_size), items, count * item_size);
}
