/* Call stacks in few words. */
#pragma once

#include "xprof/store/run/stacks.h"

/* "Solver::step" for "void app::Solver<float>::step(int) const". */
const char *function_short_name(const char *function);

/* The innermost frame that is the program's own, as far as that can be told. NULL without frames.
 */
const struct frame *stack_own_frame(const struct stack *stack);

/* Whether the program's own frames are Python's, and it has only the interpreter's, as a sample
 * has. */
bool stack_hides_python(const struct stack *stack);

/* The stacks that lead to one call or kernel, as a tree from the innermost frame. Starts as zeros.
 */
struct caller_tree {
	struct index nodes;
};

void caller_tree_add(struct caller_tree *tree, const struct stack *stack);
/* A few frames of one of them: its own, and those at which the others go another way, as in
 * "launch (a.c:10) < ... < solve (a.c:20)". */
const char *caller_tree_text(struct caller_tree *tree, const struct stack *stack,
			     long max_name_size);
