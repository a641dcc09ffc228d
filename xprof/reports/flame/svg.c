/*
 * A flame graph that needs nothing else. What is drawn here is for a viewer that runs no script;
 * flame.js draws it again, by the same rules, to fit the window.
 */
#include <string.h>

#include "xprof/base/display.h"
#include "xprof/render/markup.h"
#include "xprof/reports/flame/flame.h"

#define ROWS 22 /* of a root */
#define ROW_HEIGHT 18
#define TOP_MARGIN 62
#define ROOT_MARGIN 14
/* As shares of the root: what is drawn, and what should fit into the rows. */
#define NARROWEST 0.001
#define NARROWEST_TO_FIT 0.01
/* A frame tells little if this much of its caller's time goes on to one callee. */
#define PASSES_ON 0.95

/* window.js */
extern const char flame_window_script[];

struct canvas {
	FILE *stream;
	const struct flame *root;
	unsigned top;
};

static bool has_share(const struct flame *node, double share, const struct flame *whole)
{
	return (double)node->total_ns >= share * (double)whole->total_ns;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth has a limit */
static unsigned height_of(const struct flame *node, double narrowest, const struct flame *root)
{
	unsigned highest = 0;

	FOR_EACH (child, node->children) {
		unsigned height =
			has_share(*child, narrowest, root) ? height_of(*child, narrowest, root) : 0;

		highest = height > highest ? height : highest;
	}
	return highest + 1;
}

/* The device's side is blue, with its commands green, and the CPU's is warm. */
static unsigned hue_of(const struct canvas *canvas, const struct flame *node)
{
	unsigned shade = (unsigned)(strlen(node->name) * 7 % 30);

	if (strcmp(canvas->root->name, "device") != 0)
		return 14 + shade;
	return (node->children.count ? 195 : 125) + shade;
}

/* A nested <svg> clips its label, with no need to measure that. */
static void write_box(const struct canvas *canvas, const struct flame *node, uint64_t start_ns,
		      unsigned row, bool follows_hidden)
{
	FILE *stream = canvas->stream;
	double whole = (double)canvas->root->total_ns;
	const char *name = display_name(node->name, FLAME_NAME_SIZE);

	fprintf(stream, "<svg class=\"box\" x=\"%.3f%%\" y=\"%u\" width=\"%.3f%%\" height=\"%d\">",
		100 * (double)start_ns / whole, canvas->top + row * ROW_HEIGHT,
		100 * (double)node->total_ns / whole, ROW_HEIGHT - 1);
	fprintf(stream, "<rect width=\"100%%\" height=\"100%%\" fill=\"hsl(%u,70%%,72%%)\"/>",
		hue_of(canvas, node));
	if (has_share(node, NARROWEST_TO_FIT, canvas->root)) {
		fprintf(stream, "<text x=\"4\" y=\"13\">%s", follows_hidden ? "\u2026 " : "");
		markup_write_text(name, stream);
		fprintf(stream, "%s</text>", row ? "" : format_text(": %s", display_time(whole)));
	}
	fputs("</svg>\n", stream);
}

/* What is drawn in a child's place: itself, or a callee further down if the rows are too few. */
static const struct flame *stand_in(const struct canvas *canvas, const struct flame *parent,
				    const struct flame *child, unsigned rows_left)
{
	for (unsigned height = height_of(child, NARROWEST_TO_FIT, canvas->root);
	     height > rows_left && child->children.count &&
	     has_share(child->children.items[0], PASSES_ON, parent);
	     height--)
		child = child->children.items[0];
	return child;
}

/* NOLINTNEXTLINE(misc-no-recursion): there are few rows */
static void write_children(const struct canvas *canvas, const struct flame *node, uint64_t start_ns,
			   unsigned row)
{
	FOR_EACH (child, node->children) {
		if (row == ROWS || !has_share(*child, NARROWEST, canvas->root))
			return;

		const struct flame *shown = stand_in(canvas, node, *child, ROWS - row);

		write_box(canvas, shown, start_ns, row, shown != *child);
		write_children(canvas, shown, start_ns, row + 1);
		start_ns += (*child)->total_ns;
	}
}

static unsigned room_for(const struct flame *root)
{
	unsigned height = height_of(root, NARROWEST, root);

	return (height < ROWS ? height : ROWS) * ROW_HEIGHT + ROOT_MARGIN;
}

void flame_write_svg(const struct flame *top, const char *title, FILE *stream)
{
	struct canvas canvas = { .stream = stream };
	unsigned height = TOP_MARGIN;

	FOR_EACH (root, top->children)
		height += room_for(*root);
	fprintf(stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flames\" width=\"1200\" height=\"%u\">\n"
		"<style>\n%s</style>\n<rect id=\"paper\" width=\"100%%\" height=\"100%%\"/>\n<svg width=\"62%%\"><text id=\"title\" x=\"6\" y=\"24\">",
		height, flame_style);
	markup_write_text(title, stream);
	fprintf(stream,
		"</text></svg>\n<foreignObject id=\"controls\" x=\"64%%\" y=\"6\" width=\"36%%\" height=\"30\"/>\n"
		"<text id=\"status\" x=\"6\" y=\"50\">%s</text>\n<svg id=\"graphs\" y=\"%d\">\n",
		top->total_ns ? "" : "This run has no device time and no samples.", TOP_MARGIN);
	FOR_EACH (root, top->children) {
		canvas.root = *root;
		write_box(&canvas, *root, 0, 0, false);
		write_children(&canvas, *root, 0, 1);
		canvas.top += room_for(*root);
	}
	fprintf(stream,
		"</svg>\n<script><![CDATA[\n%s%sconst FLAMES = %s;\n%s]]></script>\n</svg>\n",
		markup_script, flame_script, markup_json(flame_to_json(top, FLAME_BOXES)),
		flame_window_script);
}
