#include "xprof/base/exchange.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

void exchange_give_up(const struct exchange *exchange)
{
	fail(EXIT_FAILURE, "cannot %s '%s': %s", exchange->is_reading ? "read" : "write",
	     exchange->path, strerror(errno));
}

void exchange_bytes(struct exchange *exchange, void *bytes, size_t size)
{
	errno = EIO;
	if (size && (exchange->is_reading ? fread(bytes, size, 1, exchange->stream)
					  : fwrite(bytes, size, 1, exchange->stream)) != 1)
		exchange_give_up(exchange);
}

void *exchange_items(struct exchange *exchange, void *items, size_t count, size_t item_size)
{
	if (exchange->is_reading)
		items = count ? allocate(count * item_size) : NULL;
	exchange_bytes(exchange, items, count * item_size);
	return items;
}

void exchange_text(struct exchange *exchange, const char **text)
{
	uint64_t size = !exchange->is_reading && *text ? strlen(*text) + 1 : 0;

	EXCHANGE(exchange, size);
	*text = exchange_items(exchange, (void *)*text, size, 1);
}
