#include "xprof/render/markup.h"

#include <string.h>

#include "xprof/base/buffer.h"
#include "xprof/base/display.h"
#include "xprof/base/escape.h"
#include "xprof/base/memory.h"

void markup_write_text(const char *text, FILE *stream)
{
	for (text = escape_controls(text, ""); *text; text++)
		if (strchr("<>&\"", *text))
			fprintf(stream, "&#%d;", *text);
		/* XML has no U+FFFE or U+FFFF. */
		else if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3))
			text += 2;
		else
			fputc(*text, stream);
}

json_t *markup_string(const char *text, long max_size)
{
	return json_string(display_shortened(escape_controls(text, ""), max_size));
}

/* JSON has these two only inside its strings, where an escape means the same. */
static int add_escaped(const char *bytes, size_t size, void *buffer)
{
	for (size_t i = 0; i < size; i++)
		if (bytes[i] == '<' || bytes[i] == '>')
			buffer_add_text(buffer, bytes[i] == '<' ? "\\u003c" : "\\u003e");
		else
			buffer_add(buffer, bytes + i, 1);
	return 0;
}

const char *markup_json(json_t *root)
{
	struct buffer text = { 0 };

	json_dump_callback(root, add_escaped, &text,
			   JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
	buffer_add(&text, "", 1);
	json_decref(root);
	return text.bytes;
}

json_t *markup_number(uint64_t value)
{
	return json_integer(value < INT64_MAX ? (json_int_t)value : INT64_MAX);
}
