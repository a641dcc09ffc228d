#include "xprof/base/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "xprof/base/escape.h"
#include "xprof/base/memory.h"
#include "xprof/base/progress.h"

bool debug_messages;

static void print(const char *format, va_list arguments)
{
	progress_erase();
	fprintf(stderr, "THAPI: %s\n", escape_controls(vformat_text(format, arguments), ""));
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print(format, arguments);
	va_end(arguments);
}

void fail(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print(format, arguments);
	va_end(arguments);
	exit(status);
}
