#include "xprof/model/tables/places.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "xprof/base/display.h"

#define FRAMES_SHOWN 3
/* A frame that tells nothing apart is left out if the text would be wider than this with it. */
#define USUAL_WIDTH 90
#define LONGEST_FUNCTION 56

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Names */

/* What follows the bracket that closes the one at `text`. */
static const char *after_brackets(const char *text)
{
	unsigned depth = 0;

	do {
		if (starts_with(text, "->"))
			text++;
		else if (strchr("(<[{", *text))
			depth++;
		else if (strchr(")>]}", *text))
			depth--;
	} while (*++text && depth);
	return text;
}

/* Its sign may be a bracket, or a word after a space. 0 if the name is no operator's. */
static size_t operator_length(const char *name)
{
	size_t length = strlen("operator");

	if (!starts_with(name, "operator") || isalnum((unsigned char)name[length]) ||
	    name[length] == '_')
		return 0;
	if (starts_with(name + length, "()") || starts_with(name + length, "[]"))
		return length + 2;
	return length + (name[length] == ' ' ? strcspn(name + length, "(<")
					     : strspn(name + length, "<>=!+-*/%&|^~,"));
}

const char *function_short_name(const char *function)
{
	const char *scope = NULL;
	const char *name = NULL;
	bool has_parameters = false;

	for (const char *rest = function; *rest;) {
		size_t length = operator_length(rest) ?: strcspn(rest, "(<[{: ");
		const char *part = starts_with(rest, "{lambda") ? "{lambda}" : NULL;

		/* After the parameters come words such as "const", and before the name, its type.
		 */
		if (length && !has_parameters)
			part = copy_text(rest, length);
		else if (*rest == ' ' && !has_parameters && rest[1] != '<')
			scope = name = NULL;
		if (part && !(name && name[0] == '{' && !strcmp(part, "operator()"))) {
			scope = name;
			name = part;
		}
		if (*rest == '(' || *rest == ':')
			has_parameters = *rest == '(' && name;
		rest = length		     ? rest + length
		       : strchr(": ", *rest) ? rest + 1
					     : after_brackets(rest);
	}
	return name ? join_text(scope, "::", name) : function;
}

static const char *short_frame_text(const struct frame *frame, long max_name_size)
{
	struct frame shortened = *frame;

	shortened.function = display_name(
		frame_is_python(frame) ? frame->function : function_short_name(frame->function),
		max_name_size > LONGEST_FUNCTION ? LONGEST_FUNCTION : max_name_size);
	shortened.file = display_name(frame->file, -1);
	return frame_text(&shortened);
}

/* Whose a frame is */

/* From the least to the most that a frame tells the program's author. */
enum frame_class {
	FRAME_OF_RUNTIME, /* under every program of its language */
	FRAME_UNNAMED_IN_SYSTEM,
	FRAME_UNNAMED,
	FRAME_OF_HEADER, /* a library's, or the stub that nvcc writes for a launch */
	FRAME_OF_SYSTEM,
	FRAME_NAMED,
	FRAME_OF_PACKAGE, /* an installed one's Python, or what it generates */
	FRAME_OF_COMMAND, /* python -c, or else text that was given to exec() */
	FRAME_WITH_LINE,
};

static bool is_in_package(const char *path)
{
	return strstr(path, "/site-packages/") || strstr(path, "/dist-packages/");
}

/* Code that is in no file has a name in angle brackets. */
static enum frame_class class_of_python(const struct frame *frame)
{
	const char *file = frame->file;

	if (is_in_package(file))
		return FRAME_OF_PACKAGE;
	/* The standard library, and the scripts that pip writes to start a package. */
	if (strstr(file, "/lib/python3.") || strstr(file, "/lib64/python3.") ||
	    starts_with(file, "<frozen ") ||
	    (strstr(file, "/bin/") && !strchr(basename(file), '.') &&
	     !strcmp(frame->function, "<module>")))
		return FRAME_OF_SYSTEM;
	if (file[0] != '<' || !fnmatch("<@(stdin*|?(i)python-input*)>", file, FNM_EXTMATCH))
		return FRAME_WITH_LINE;
	return !strcmp(file, "<string>") && !strcmp(frame->function, "<module>") ? FRAME_OF_COMMAND
										 : FRAME_OF_PACKAGE;
}

static enum frame_class class_of(const struct frame *frame)
{
	if (frame_is_python(frame))
		return class_of_python(frame);

	static const char *const runtimes[] = { "libc.so",  "libc-",  "libpthread", "libstdc++",
						"ld-linux", "libffi", "_ctypes." };
	bool is_in_system =
		starts_with(frame->library, "/usr/lib") || starts_with(frame->library, "/lib");

	for (size_t i = 0; i < COUNT_OF(runtimes); i++)
		if (starts_with(basename(frame->library), runtimes[i]))
			return FRAME_OF_RUNTIME;
	if (!strcmp(frame->function, "_start") || frame_is_of_interpreter(frame))
		return FRAME_OF_RUNTIME;
	if (frame->is_stripped)
		return is_in_system ? FRAME_UNNAMED_IN_SYSTEM : FRAME_UNNAMED;
	if (strstr(frame->file, "/include/") || strstr(frame->file, ".stub.c"))
		return FRAME_OF_HEADER;
	if (is_in_system)
		return FRAME_OF_SYSTEM;
	return frame->file[0] && !is_in_package(frame->library) ? FRAME_WITH_LINE : FRAME_NAMED;
}

const struct frame *stack_own_frame(const struct stack *stack)
{
	const struct frame *own = NULL;

	FOR_EACH (frame, stack->frames)
		if (!own || class_of(*frame) >= class_of(own))
			own = *frame;
	return own;
}

bool stack_hides_python(const struct stack *stack)
{
	FOR_EACH (frame, stack->frames)
		if (frame_is_of_interpreter(*frame))
			return class_of(stack_own_frame(stack)) < FRAME_OF_PACKAGE;
	return false;
}

/* Callers */

struct node {
	unsigned callers; /* the different frames that come next */
};

struct step {
	const struct frame *frame;
	bool is_own; /* of the stack's best class */
	const struct node *callee;
	const char *text; /* if it is shown */
};

typedef ARRAY(struct step) step_list;

/* The frames that may be shown, innermost first. They are added to the tree if they are new. */
static step_list steps_of(struct caller_tree *tree, const struct stack *stack)
{
	step_list steps = { 0 };
	enum frame_class best = class_of(stack_own_frame(stack));

	tree->nodes.value_size = sizeof(struct node);

	struct node *callee = index_get(&tree->nodes, INDEX_KEY(NULL, 0));

	for (size_t i = stack->frames.count; i-- > 0;) {
		const struct frame *frame = stack->frames.items[i];
		enum frame_class class = class_of(frame);
		size_t known = tree->nodes.count;

		if (class != best && class < FRAME_OF_SYSTEM)
			continue;

		/* Lines in a library are not the user's concern. */
		struct node *node =
			index_get(&tree->nodes, INDEX_KEY(frame->function, (uintptr_t)callee,
							  class == best ? frame->line : 0));

		callee->callers += tree->nodes.count > known;
		ARRAY_APPEND(steps, (struct step){ frame, class == best, callee, NULL });
		callee = node;
	}
	return steps;
}

void caller_tree_add(struct caller_tree *tree, const struct stack *stack)
{
	if (stack->frames.count)
		steps_of(tree, stack);
}

/* Frames are chosen in these rounds, and in each from the innermost. */
enum round { INNERMOST_OWN, OWN_THAT_DIFFER, OTHERS_THAT_DIFFER, OWN_THAT_FIT, ROUNDS };

static void choose_frames(step_list steps, long max_name_size)
{
	size_t shown = 0;
	size_t width = 0;

	for (enum round round = 0; round < ROUNDS; round++)
		FOR_EACH (step, steps) {
			bool must_differ = round == OWN_THAT_DIFFER || round == OTHERS_THAT_DIFFER;

			if (shown == (round == INNERMOST_OWN ? 1 : FRAMES_SHOWN))
				break;
			if (step->text || step->is_own == (round == OTHERS_THAT_DIFFER) ||
			    (must_differ && step->callee->callers < 2))
				continue;

			const char *text = short_frame_text(step->frame, max_name_size);

			if (shown > (size_t)must_differ && max_name_size >= 0 &&
			    width + display_width(text) > USUAL_WIDTH)
				break;
			step->text = text;
			width += display_width(text) + strlen(" < ");
			shown++;
		}
}

const char *caller_tree_text(struct caller_tree *tree, const struct stack *stack,
			     long max_name_size)
{
	const char *text = NULL;
	bool skips = false;

	if (!stack->frames.count)
		return "(other stacks)";
	if (class_of(stack_own_frame(stack)) == FRAME_OF_RUNTIME)
		return "(only frames of Python or the C library)";

	step_list steps = steps_of(tree, stack);

	choose_frames(steps, max_name_size);
	FOR_EACH (step, steps) {
		if (step->text)
			text = join_text(text, skips ? " < ... < " : " < ", step->text);
		skips = !step->text;
	}
	return text;
}
