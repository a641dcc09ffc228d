/* A run's time as a tree of functions, under the roots "device" and "cpu". */
#pragma once

#include <stdio.h>

#include "xprof/base/json_files.h"
#include "xprof/store/run/run.h"

struct flame {
	const char *name;
	uint64_t own_ns;
	uint64_t total_ns;
	ARRAY(struct flame *) children;
};

enum flame_detail {
	FLAME_EXACT, /* every frame, and children by name */
	/* The C library's start is left out. A library's stripped frames have one name, as have
	 * Python's own; a name that repeats at once is one frame, and the widest child is the
	 * first. */
	FLAME_TO_DRAW,
};

/* A picture has at most this many boxes for each root, which are the widest. */
#define FLAME_BOXES 6000
#define FLAME_NAME_SIZE 300

/* The result is the parent of the two roots. */
const struct flame *flame_build(const struct run *run, backend_list shown,
				enum flame_detail detail);
/* A line for each stack: its frames between semicolons, a space, and nanoseconds. */
void flame_write_folded(const struct flame *top, FILE *stream);
void flame_write_svg(const struct flame *top, const char *title, FILE *stream);
/* What flame.js draws. */
json_t *flame_to_json(const struct flame *top, size_t max_boxes);

/* flame.css and flame.js */
extern const char flame_style[];
extern const char flame_script[];
