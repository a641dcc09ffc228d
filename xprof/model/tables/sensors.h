/* The counters of --sample, and the run's energy. */
#pragma once

#include "xprof/model/tables/table.h"

/* With no titles, they are not among the tally's sections. */
extern const struct table_kind sensors_kind, energy_kind;

struct sensor_tables {
	struct table sensors, energy;
};

/* The energy has a row for each part of the node, and no meter in two. */
struct sensor_tables sensor_tables_of(const struct run *run, backend_list shown);

/* One counter, over all the nodes or ranks that have it. */
struct sensor_figures {
	const char *source, *device, *name;
	enum sensor_unit unit;
	bool accumulates;
	uint64_t readings;
	double least, mean, most; /* for what accumulates, in a second */
	double total;
};

typedef ARRAY(struct sensor_figures) sensor_figures_list;

/* The host's come first, and the others by their names. */
sensor_figures_list sensor_figures(const struct table *sensors);
/* Of a row of the energy, or of its total. */
double energy_joules(const struct row *row);

/* As JSON has it: "J", "bytes" and so on. */
const char *sensor_unit_name(enum sensor_unit unit);
