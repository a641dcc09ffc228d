/* Typed tables. A kind of table declares its columns once, and printing, merging and storing
 * follow from that. */
#pragma once

#include "xprof/store/run/run.h"

enum unit {
	UNIT_COUNT,
	UNIT_NS,
	UNIT_BYTES,
	UNIT_OF_TABLE, /* for a column that kinds with different units have in common */
	UNIT_SHARE,    /* of the table's total, unless the column has a divisor */
	UNIT_FLAG,
	UNIT_TEXT,   /* `cell` is a place in the row's texts */
	UNIT_ERRORS, /* the row's failed calls, by status */
	UNIT_BYTES_PER_SECOND,
};

/* How two rows of one name become one. Columns merge from last to first, so a rule sees the
 * earlier columns as they were. */
enum merge_rule {
	MERGE_NONE, /* the column is derived from others, or its table is never merged */
	MERGE_SUM,
	MERGE_MIN,
	MERGE_MAX,
	MERGE_RANK_OF_MAX, /* the lowest rank that has the greatest value of the cell before */
	MERGE_REAL_SUM,
};

/* A cell may hold a real number. Those that are not negative compare as their cells do. */
union real_cell {
	uint64_t cell;
	double real;
};

#define cell_of_real(value) ((union real_cell){ .real = (value) }.cell)
#define real_of_cell(value) ((union real_cell){ .cell = (value) }.real)

struct row {
	const char *name;
	uint64_t *cells;
	const char *const *texts;
	const struct stack *stack; /* in a table by stack */
	error_list errors;
	struct distribution distribution; /* of its times; see statistics.h */
};

struct table;

struct column {
	const char *name;  /* in JSON and CSV; NULL if they leave it out */
	const char *title; /* in text; likewise */
	enum unit unit;
	enum merge_rule rule;
	unsigned cell;

	/* The rest is optional. */
	const char *json_group;	 /* an object in the row's, which holds it */
	const char *csv_name;	 /* if that is not `name` */
	const char *csv_section; /* CSV gives it a line of its own, with the row's count */
	bool omits_zero;	 /* from a row in JSON; from the text if its total is zero */
	bool is_blank_in_total;	 /* in text */
	bool is_statistic; /* in text only if the table shows those, and then even if it is empty */
	/* Whether the row has a least and a greatest. By default, whether it counts anything. */
	bool (*has_value)(const uint64_t *cells);
	/* Whether it is shown for this row. Text has the columns that the total shows. */
	bool (*applies)(const struct table *table, const struct row *row);
	/* What is shown, if that is not the cell. */
	uint64_t (*derive)(const struct table *table, const struct row *row);
	const char *(*derive_text)(const struct row *row);
	uint64_t (*divisor)(const struct table *table, const struct row *row);
};

/* Declares one. After the cell come the optional members, by their names. */
#define COLUMN(variable, name_, title_, unit_, rule_, ...)         \
	static const struct column variable = { .name = (name_),   \
						.title = (title_), \
						.unit = (unit_),   \
						.rule = (rule_),   \
						.cell = __VA_ARGS__ }

#define NO_CELL 0 /* of a column that is derived */

struct columns {
	const struct column *const *items;
	size_t count;
};

#define COLUMNS(...)                                                                       \
	{                                                                                  \
		(const struct column *const[]){ __VA_ARGS__ },                             \
			sizeof((const struct column *[]){ __VA_ARGS__ }) / sizeof(void *), \
	}

struct table_kind {
	const char *name;
	const char *title; /* "{}" in it stands for the table's backends */
	enum unit unit;
	unsigned cell_count;
	struct columns columns; /* the first counts what a row holds, such as calls */

	/* The rest is optional. */
	struct columns text_columns; /* if they are not the same */
	unsigned number;	     /* of a kind that jobs merge: in summaries, and their order */
	const char *json_group;	     /* an object in the report's, which holds it */
	const char *csv_name;	     /* if that is not `name` */
	bool has_levels;	     /* there is a table for each level of backends */
	bool is_by_stack;	     /* a name has a row for each stack */
	bool lacks_total;
	int (*order)(const void *left_row, const void *right_row);
	/* A shorter table for the text, with its names shortened already. */
	struct table (*abridge)(const struct table *table, long max_name_size);
	/* A line under the text about a row or the total, or NULL. */
	const char *(*remark)(const struct table *table, const struct row *row, long max_name_size);
};

/* A number about a whole table. */
struct table_fact {
	const char *name; /* in JSON */
	uint64_t value;
	const char *suffix; /* in the text's heading; NULL if that leaves it out */
};

struct table {
	const struct table_kind *kind;
	ARRAY(struct row) rows;
	struct row total;
	bool has_optional_columns; /* for their `applies` */
	bool shows_statistics;
	ARRAY(struct table_fact) facts;

	/* Where the rows come from, as far as that is known. */
	int level;
	const char *backends; /* their titles, with commas between */
	uint64_t ranks;	      /* 0 outside a job */
	uint64_t hosts, processes, threads, devices, subdevices;
	/* Whose table it is, in an extended tally; else NULL. */
	const struct thread *thread;
	const char *thread_name;
	const struct device *device;
	const struct description *rank; /* of a table that is a whole rank's; else NULL */

	struct index row_places;
	size_t next_row; /* tried first, since rows often come in one order */
};

typedef ARRAY(struct table) table_list;

struct table table_start(const struct table_kind *kind);
/* Both return a row that is valid until the next is added. A new one has zeros. */
struct row *table_append(struct table *table, const char *name);
/* The row of that name, which is added with a copy of the name if there is none. */
struct row *table_row(struct table *table, const char *name);
/* Merges into the row of that name, and into the total. */
void table_add(struct table *table, const char *name, const uint64_t *cells);
/* No row may be looked up afterwards. */
void table_sort(struct table *table);
/* An order of rows, for qsort(). */
int rows_by_name(const void *left, const void *right);

void cells_merge(const struct table_kind *kind, uint64_t *sum, const uint64_t *cells);
/* With its errors and its distribution. */
void row_merge(const struct table_kind *kind, struct row *sum, const struct row *row);

enum unit column_unit(const struct column *column, const struct table *table);
bool column_applies(const struct column *column, const struct table *table, const struct row *row);
/* Before it is divided. */
uint64_t column_value(const struct column *column, const struct table *table,
		      const struct row *row);
/* Divided, and rounded down. */
uint64_t column_integer(const struct column *column, const struct table *table,
			const struct row *row);
/* Of a column of text. NULL if the row has none. */
const char *column_text(const struct column *column, const struct row *row);
/* As people read it: "1.50ms". */
const char *unit_display(enum unit unit, uint64_t value, uint64_t divisor);
