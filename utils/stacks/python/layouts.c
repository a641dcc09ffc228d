#include "utils/stacks/python/layouts.h"

#include <stddef.h>

#include "utils/base/compiler.h"

/* From offsetof() on each version's headers, with Py_BUILD_CORE. */
static const struct python_layout layouts[] = {
	{
		.minor = 10,
		.thread = { .thread_id = 176, .frame = 24, .cframe = 48 },
		.cframe = { .previous = 8 },
		.frame = { .size = 100, .previous = 24, .code = 32, .instruction = 96 },
		.code = { .filename = 104,
			  .name = 112,
			  .firstlineno = 40,
			  .linetable = 120,
			  .instructions = 128 },
		.ascii_header = 48,
		.compact_header = 72,
	},
	{
		.minor = 11,
		.thread = { .thread_id = 152, .cframe = 56 },
		.cframe = { .current_frame = 8, .previous = 16 },
		.frame = { .size = 72, .previous = 48, .code = 32, .instruction = 56, .owner = 69 },
		.code = { .filename = 112,
			  .name = 128,
			  .firstlineno = 72,
			  .linetable = 136,
			  .firsttraceable = 168,
			  .instructions = 184 },
		.ascii_header = 48,
		.compact_header = 72,
	},
	{
		.minor = 12,
		.thread = { .thread_id = 136, .cframe = 56 },
		.cframe = { .current_frame = 0, .previous = 8 },
		.frame = { .size = 72, .previous = 8, .code = 0, .instruction = 56, .owner = 70 },
		.code = { .filename = 112,
			  .name = 128,
			  .firstlineno = 68,
			  .linetable = 136,
			  .firsttraceable = 176,
			  .instructions = 192 },
		.ascii_header = 40,
		.compact_header = 56,
	},
	{
		.minor = 13,
		.thread = { .thread_id = 152, .frame = 72 },
		.frame = { .size = 72, .previous = 8, .code = 0, .instruction = 56, .owner = 70 },
		.code = { .filename = 112,
			  .name = 128,
			  .firstlineno = 68,
			  .linetable = 136,
			  .firsttraceable = 184,
			  .instructions = 200 },
		.ascii_header = 40,
		.compact_header = 56,
	},
};

const struct python_layout *python_layout_of(unsigned major, unsigned minor)
{
	for (unsigned i = 0; i < COUNT_OF(layouts); i++)
		if (major == 3 && layouts[i].minor == minor)
			return &layouts[i];
	return NULL;
}
