/* Credits the rules' claims, and makes findings of them. */
#pragma once

#include "xprof/model/explain/rule.h"

struct window;

typedef ARRAY(struct waste) waste_list;

/* With a window, the rules listen to its path. Without, they estimate from the run's counters. */
struct claims *claims_begin(struct window *window, const struct run *run);
/* Of the rules that take spans. */
const struct span_consumer *claims_consumers(const struct claims *claims, size_t *count);
/* Once the path has ended. Their savings are in nanoseconds. */
waste_list claims_end(struct claims *claims);

/* By a waste's `order`. */
const struct rule *rule_in_place(size_t order);
/* Adds the evidence and the saving. `sum` keeps its subject and its place. */
void waste_add(struct waste *sum, const struct waste *waste);
/* `wastes` are those of so many ranks, and a finding has their mean saving. */
void findings_make(struct explanation *explanation, waste_list wastes, uint32_t ranks);
