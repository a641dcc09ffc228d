/*
 * Hands data from one process to another of the same program, through a file. One function both
 * writes and reads a structure, so the two cannot differ: it passes the structure's bytes, and then
 * what each of its pointers leads to.
 *
 * The reader has checked that the file is whole and its peer's. Any failure ends iprof.
 */
#pragma once

#include <stdio.h>

#include "xprof/base/memory.h"

struct exchange {
	FILE *stream;
	const char *path; /* for messages */
	bool is_reading;
};

/* It names errno as the cause. */
_Noreturn void exchange_give_up(const struct exchange *exchange);

void exchange_bytes(struct exchange *exchange, void *bytes, size_t size);
#define EXCHANGE(exchange, value) exchange_bytes(exchange, &(value), sizeof(value))

/* What these read is in the arena in use. A text may be NULL. */
void exchange_text(struct exchange *exchange, const char **text);
void *exchange_items(struct exchange *exchange, void *items, size_t count, size_t item_size);
/* Of an ARRAY whose count has been passed. Nothing may be appended to one that was read. */
#define EXCHANGE_ITEMS(exchange, array) \
	((array).items =                \
		 exchange_items(exchange, (array).items, (array).count, sizeof(*(array).items)))
