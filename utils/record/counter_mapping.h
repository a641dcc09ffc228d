/*
 * The counter file in memory. Only what the file holds is mapped, since tools that scan or lock a
 * process's memory pay for all of it. So it is mapped in pieces as it grows, and records never
 * move.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The records from offset `from` on are in the new piece. False, with errno, on failure.
 * Needs the tracer's lock. */
bool counter_mapping_add(int file, size_t from, size_t file_size);
/* Whether small pieces may still be spent, and the file yet reach its largest size. */
bool counter_mapping_has_spare_pieces(void);

void *counter_file_at(uint32_t offset);
uint32_t counter_file_offset(const void *record);

/* A call that was under way at a fork still has a row to write, so the child keeps private memory
 * in their place. */
void counter_mapping_forget(bool keep_memory);
