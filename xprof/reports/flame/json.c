/* The tree for the script: a list of names, and for each root its boxes, a parent before its
 * children. A box is three numbers: its name's place, its nanoseconds and its depth. */
#include "xprof/render/markup.h"
#include "xprof/reports/flame/flame.h"

struct encoder {
	json_t *names, *boxes;
	struct index places; /* from 1 */
	uint64_t narrowest_ns;
};

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth has a limit */
static size_t count_boxes(const struct flame *node, uint64_t narrowest_ns)
{
	size_t count = 1;

	FOR_EACH (child, node->children)
		if ((*child)->total_ns >= narrowest_ns)
			count += count_boxes(*child, narrowest_ns);
	return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth has a limit */
static void add_boxes(struct encoder *encoder, const struct flame *node, unsigned depth)
{
	size_t *place = index_get(&encoder->places, TEXT_KEY(node->name));

	if (!*place) {
		json_array_append_new(encoder->names, markup_string(node->name, FLAME_NAME_SIZE));
		*place = json_array_size(encoder->names);
	}
	json_array_append_new(encoder->boxes, json_integer((json_int_t)*place - 1));
	json_array_append_new(encoder->boxes, markup_number(node->total_ns));
	json_array_append_new(encoder->boxes, json_integer(depth));
	FOR_EACH (child, node->children)
		if ((*child)->total_ns >= encoder->narrowest_ns)
			add_boxes(encoder, *child, depth + 1);
}

json_t *flame_to_json(const struct flame *top, size_t max_boxes)
{
	struct encoder encoder = { .names = json_array(), .places.value_size = sizeof(size_t) };
	json_t *roots = json_array();

	FOR_EACH (root, top->children) {
		encoder.narrowest_ns = 0;
		for (unsigned shift = 24;
		     shift-- && count_boxes(*root, encoder.narrowest_ns) > max_boxes;)
			encoder.narrowest_ns = ((*root)->total_ns >> shift) + 1;
		encoder.boxes = json_array();
		add_boxes(&encoder, *root, 0);
		json_array_append_new(roots, encoder.boxes);
	}
	return json_pack("{so so}", "names", encoder.names, "roots", roots);
}
