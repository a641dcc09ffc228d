#include "xprof/reports/flame/flame.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* With inlined frames a stack has no limit of its own, and the writers recurse. */
#define MAX_DEPTH 4096

struct tree {
	enum flame_detail detail;
	const char **frame_names; /* by their numbers, as far as they were needed */
	struct flame *top;
	struct index nodes;
	ARRAY(struct flame *) all;
};

static struct flame *descend(struct tree *tree, struct flame *parent, const char *name, uint64_t ns)
{
	struct flame *child = index_get(&tree->nodes, INDEX_KEY(name, (uintptr_t)parent));

	if (!child->name) {
		child->name = name;
		ARRAY_APPEND(parent->children, child);
		ARRAY_APPEND(tree->all, child);
	}
	child->total_ns += ns;
	return child;
}

/* Python's have their lines, since a script is one function. */
static const char *exact_name(const struct frame *frame)
{
	return frame_is_python(frame) ? frame_text(frame) : frame->function;
}

/* The interpreter's own functions fill most of a Python program's samples, and tell nothing of it.
 */
static const char *name_to_draw(const struct frame *frame)
{
	if (frame_is_of_interpreter(frame))
		return "(Python)";
	if (!fnmatch("@(_ctypes.|libffi)*", basename(frame->library), FNM_EXTMATCH))
		return "(foreign call)";
	return frame->is_stripped ? frame_function_or_library(frame) : exact_name(frame);
}

static struct flame *enter_frame(struct tree *tree, struct flame *parent, const struct frame *frame,
				 uint64_t ns)
{
	const char **name = &tree->frame_names[frame->number];

	if (!*name)
		*name = tree->detail == FLAME_EXACT ? exact_name(frame) : name_to_draw(frame);
	if (tree->detail == FLAME_EXACT)
		return descend(tree, parent, *name, ns);
	if (!fnmatch("@(_start|__libc_start_*)", frame->function, FNM_EXTMATCH))
		return parent;
	return strcmp(*name, parent->name) != 0 ? descend(tree, parent, *name, ns) : parent;
}

/* `stack` and `leaf` may be NULL. */
static void add(struct tree *tree, const char *root, const struct stack *stack, const char *leaf,
		uint64_t ns)
{
	if (!ns)
		return;
	tree->top->total_ns += ns;

	struct flame *node = descend(tree, tree->top, root, ns);

	if (stack && stack->is_cut)
		node = descend(tree, node, CUT_STACK_MARK, ns);
	for (size_t i = 0; stack && i < stack->frames.count && i < MAX_DEPTH; i++)
		node = enter_frame(tree, node, stack->frames.items[i], ns);
	if (leaf)
		node = descend(tree, node, leaf, ns);
	node->own_ns += ns;
}

/* What has no stack is right under the root, so that the root equals the device table's total. */
static void add_commands(struct tree *tree, const struct run *run, backend_list shown)
{
	struct index with_stack = { .value_size = sizeof(uint64_t) };

	FOR_EACH (caller, run->callers)
		if (caller->section == SECTION_DEVICE && backends_find(shown, caller->backend)) {
			add(tree, "device", stacks_find(run->stacks, caller->stack), caller->name,
			    caller->total);
			*(uint64_t *)index_get(&with_stack, TEXT_KEY(caller->name)) +=
				caller->total;
		}
	FOR_EACH (measure, run->measures)
		if (measure->section == SECTION_DEVICE && backends_find(shown, measure->backend)) {
			uint64_t *placed = index_get(&with_stack, TEXT_KEY(measure->name));
			uint64_t covered = MIN(*placed, measure->statistics.total);

			*placed -= covered;
			add(tree, "device", NULL, measure->name,
			    measure->statistics.total - covered);
		}
}

static int by_name(const void *left, const void *right)
{
	return strcmp((*(struct flame *const *)left)->name, (*(struct flame *const *)right)->name);
}

static int by_falling_time(const void *left, const void *right)
{
	return COMPARE((*(struct flame *const *)right)->total_ns,
		       (*(struct flame *const *)left)->total_ns)
		       ?: by_name(left, right);
}

const struct flame *flame_build(const struct run *run, backend_list shown, enum flame_detail detail)
{
	struct tree tree = { .detail = detail,
			     .frame_names =
				     allocate(run->stacks->frames.count * sizeof(const char *)),
			     .top = allocate(sizeof(*tree.top)),
			     .nodes = { .value_size = sizeof(struct flame) } };

	tree.top->name = "all";
	add_commands(&tree, run, shown);
	FOR_EACH (stack, run->stacks->all)
		add(&tree, "cpu", *stack, NULL,
		    (*stack)->samples * description_sample_period_ns(&run->description));
	FOR_EACH (node, tree.all)
		ARRAY_SORT((*node)->children, detail == FLAME_EXACT ? by_name : by_falling_time);
	return tree.top;
}
