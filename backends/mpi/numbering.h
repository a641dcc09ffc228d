/*
 * Numbers the messages of each communicator, peer and tag in the order of their posting, which is
 * the order in which MPI matches them. All of this needs mpi_lock(). 0 is no number.
 */
#pragma once

#include "backends/mpi/operations.h"

uint64_t numbering_send(struct communicator *communicator, int peer, int tag);
/* Only for one that got a number. */
void numbering_unsend(struct communicator *communicator, int peer, int tag);
/* Partitioned requests match only each other, once, in the order of their making. */
uint64_t numbering_partitioned(struct communicator *communicator, const struct description *what);

/* For a receive that has completed while no earlier one is unnumbered. */
uint64_t numbering_receive(struct communicator *communicator, int peer, int tag);

void numbering_post(struct operation *receive);
/* It has taken the status's message; without one, its request was freed. It may stay unnumbered. */
void numbering_match(const struct call *call, struct operation *receive, const void *status);
void numbering_withdraw(const struct call *call, struct operation *receive);
/* A persistent one starts again while it is unnumbered. `copy`, which may be NULL, takes its place.
 */
void numbering_hand_over(struct operation *receive, struct operation *copy);

void numbering_forget(struct communicator *communicator);
