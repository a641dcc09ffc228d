#include <inttypes.h>

#include "xprof/base/buffer.h"
#include "xprof/reports/flame/flame.h"

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth has a limit */
static void write_below(const struct flame *node, struct buffer *path, FILE *stream)
{
	size_t length = path->size;

	FOR_EACH (child, node->children) {
		path->size = length;
		buffer_add_text(path, length ? ";" : "");
		buffer_add_escaped(path, (*child)->name, ";");
		if ((*child)->own_ns)
			fprintf(stream, "%.*s %" PRIu64 "\n", (int)path->size, path->bytes,
				(*child)->own_ns);
		write_below(*child, path, stream);
	}
}

void flame_write_folded(const struct flame *top, FILE *stream)
{
	struct buffer path = { 0 };

	write_below(top, &path, stream);
}
