/*
 * A flame graph that needs nothing else. It shows without its script, which adds zoom and search.
 * Each root has the whole width, and grows downwards, so that deep stacks leave no blank first
 * screen.
 */
#include <inttypes.h>
#include <string.h>

#include "utils/format/stacks.h"
#include "xprof/base/display.h"
#include "xprof/base/escape.h"
#include "xprof/reports/flame/flame.h"

#define ROW_HEIGHT 17
#define TOP_MARGIN 62
#define ROOT_MARGIN 20
/* Narrower boxes, as a share of their root, are left out. */
#define NARROWEST 1e-4

/* flame.css and flame.js */
extern const char flame_style[];
extern const char flame_script[];

struct canvas {
	FILE *stream;
	const struct flame *root;
	unsigned top;
};

static void write_text(const char *text, FILE *stream)
{
	for (text = escape_controls(text, ""); *text; text++)
		if (strchr("<>&\"", *text))
			fprintf(stream, "&#%d;", *text);
		/* XML has no U+FFFE or U+FFFF. */
		else if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3))
			text += 2;
		else
			fputc(*text, stream);
}

static bool is_shown(const struct flame *node, const struct flame *root)
{
	return (double)node->total_ns >= NARROWEST * (double)root->total_ns;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth has a limit */
static unsigned height_of(const struct flame *node, const struct flame *root)
{
	unsigned highest = 0;

	FOR_EACH (child, node->children) {
		unsigned height = is_shown(*child, root) ? height_of(*child, root) : 0;

		highest = height > highest ? height : highest;
	}
	return highest + 1;
}

/* The device's side is blue, with its commands green, and the CPU's is warm.
 * A name always has one shade. */
static unsigned hue_of(const struct canvas *canvas, const struct flame *node)
{
	unsigned shade = (unsigned)(stack_id_of_path(node->name) % 40);

	if (strcmp(canvas->root->name, "device") != 0)
		return 8 + shade;
	return (node->children.count ? 190 : 100) + shade;
}

/* A nested <svg> clips its label, with no need to measure that. */
/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth has a limit */
static void write_box(const struct canvas *canvas, const struct flame *node, uint64_t start_ns,
		      unsigned depth)
{
	FILE *stream = canvas->stream;
	double whole = (double)canvas->root->total_ns;

	fprintf(stream,
		"<svg class=\"box\" x=\"%.4f%%\" y=\"%u\" width=\"%.4f%%\" height=\"%d\" data-start=\"%" PRIu64
		"\" data-ns=\"%" PRIu64 "\" data-depth=\"%u\"><title>",
		100 * (double)start_ns / whole, canvas->top + depth * ROW_HEIGHT,
		100 * (double)node->total_ns / whole, ROW_HEIGHT - 1, start_ns, node->total_ns,
		depth);
	write_text(node->name, stream);
	fprintf(stream,
		": %s, %s of %s</title><rect width=\"100%%\" height=\"100%%\" fill=\"hsl(%u,75%%,70%%)\"/><text x=\"3\" y=\"12\">",
		display_time((double)node->total_ns),
		display_share((double)node->total_ns, (double)canvas->root->total_ns),
		canvas->root->name, hue_of(canvas, node));
	write_text(node->name, stream);
	fprintf(stream, "%s</text></svg>\n", depth ? "" : format_text(": %s", display_time(whole)));
	FOR_EACH (child, node->children) {
		if (is_shown(*child, canvas->root))
			write_box(canvas, *child, start_ns, depth + 1);
		start_ns += (*child)->total_ns;
	}
}

static unsigned room_for(const struct flame *root)
{
	return height_of(root, root) * ROW_HEIGHT + ROOT_MARGIN;
}

void flame_write_svg(const struct flame *top, const char *title, FILE *stream)
{
	struct canvas canvas = { .stream = stream, .top = TOP_MARGIN };
	unsigned height = TOP_MARGIN;

	FOR_EACH (root, top->children)
		height += room_for(*root);
	fprintf(stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1200\" height=\"%u\">\n"
		"<style>\n%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n<svg width=\"70%%\"><text id=\"title\" x=\"6\" y=\"24\">",
		height, flame_style);
	write_text(title, stream);
	fprintf(stream,
		"</text></svg>\n<foreignObject x=\"72%%\" y=\"6\" width=\"28%%\" height=\"30\">"
		"<input xmlns=\"http://www.w3.org/1999/xhtml\" id=\"search\" type=\"search\" placeholder=\"Search\" hidden=\"\"/></foreignObject>\n"
		"<text id=\"status\" x=\"6\" y=\"50\">%s</text>\n",
		top->total_ns ? "" : "This run has no device time and no samples.");
	FOR_EACH (root, top->children) {
		canvas.root = *root;
		fputs("<g class=\"root\">\n", stream);
		write_box(&canvas, *root, 0, 0);
		fputs("</g>\n", stream);
		canvas.top += room_for(*root);
	}
	fprintf(stream, "<script><![CDATA[\n%s]]></script>\n</svg>\n", flame_script);
}
