/*
 * --hash-transfers. An upload is hashed before its call, and a download once it is known to be
 * done, which is before the application learns that.
 *
 * A kernel may have changed what an earlier upload left. So a few of the uploads that repeat
 * themselves are preceded by a read of what the device holds.
 */
#pragma once

#include "utils/device/ended_call.h"
#include "utils/device/host_data.h"
#include "utils/format/counters.h"

/* Without an object, the offset is an address. `layout` tells apart what differs only in shape. */
struct device_place {
	uint64_t object, offset, length, layout;
};

/* A read that is abandoned may yet write its memory. */
enum read_result { READ_DONE, READ_FAILED, READ_ABANDONED };

/* Reads what an upload's destination holds. */
typedef enum read_result device_reader(const void *context, const struct device_place *place,
				       void *to);

struct host_transfer {
	enum direction direction; /* any but the two with the host is passed over */
	struct host_data host;
	struct device_place place;
};

/* `object` is 0 for memory that has addresses. */
struct device_place device_place_of(uint64_t object, uint64_t offset, const struct extent *extent)
	SHARED(device_place_of);
/* Where an image's rows lie is not known, so each of its regions overlaps all others. */
struct device_place device_place_in_image(uint64_t object, const uint64_t origin[3],
					  const struct extent *extent)
	SHARED(device_place_in_image);

/* For each transfer of a call, before it. The arguments may be wrong. `read` may be NULL. */
void transfer_hashes_add(const struct host_transfer *transfer, device_reader *read,
			 const void *context) SHARED(transfer_hashes_add);
/* One of these follows, before the call's commands are submitted. */
void transfer_hashes_accept(const struct ended_call *call, bool is_done)
	SHARED(transfer_hashes_accept);
void transfer_hashes_cancel(void) SHARED(transfer_hashes_cancel);

/* For a device_reader. False if it took too long: the device may be waiting for this thread. */
bool transfer_hashes_wait_until(bool (*is_ready)(const void *context), const void *context)
	SHARED(transfer_hashes_wait_until);

/* A download's command has finished. Needs the tracer's lock. */
void transfer_hashes_note_done(uint64_t submit_ticks, uint64_t bytes);
/* Hashes those. Must not have the tracer's lock. */
void transfer_hashes_collect(void) SHARED(transfer_hashes_collect);
