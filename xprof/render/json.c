#include "xprof/render/json.h"

#include "xprof/base/escape.h"

static json_t *in_group(json_t *object, const char *group_or_null)
{
	return group_or_null ? json_member(object, group_or_null, json_object) : object;
}

static void set_cell(json_t *object, const struct column *column, const struct table *table,
		     const struct row *row)
{
	if (column->unit == UNIT_TEXT) {
		if (column_text(column, row))
			json_set_text(object, column->name, column_text(column, row));
	} else if (column->unit == UNIT_ERRORS) {
		FOR_EACH (error, row->errors)
			json_set_number(in_group(object, column->name), escape_invalid(error->name),
					error->calls);
	} else if (column->unit == UNIT_FLAG) {
		json_object_set_new(object, column->name,
				    json_boolean(column_value(column, table, row)));
	} else {
		json_set_number(object, column->name, column_integer(column, table, row));
	}
}

static json_t *with_cells(json_t *object, const struct table *table, const struct row *row)
{
	FOR_EACH (each, table->kind->columns) {
		const struct column *column = *each;

		if (column->name && column_applies(column, table, row) &&
		    (!column->omits_zero || column_value(column, table, row)))
			set_cell(in_group(object, column->json_group), column, table, row);
	}
	return object;
}

static json_t *frame_to_json(const struct frame *frame)
{
	json_t *object =
		json_pack("{ss ss}", "function", frame->function, "library", frame->library);

	if (frame->file[0]) {
		json_set_text(object, "file", frame->file);
		json_set_number(object, "line", frame->line);
	}
	if (frame->is_inlined)
		json_object_set_new(object, "inlined", json_true());
	return object;
}

/* Each frame's object is made once, and is in many stacks. */
static void add_rows_by_stack(json_t *entry, const struct table *table)
{
	ARRAY(json_t *) frames = { 0 };

	FOR_EACH (row, table->rows) {
		json_t *object = with_cells(json_object(), table, row);

		json_object_set_new(object, "cut", json_boolean(row->stack->is_cut));

		json_t *stack = json_member(object, "stack", json_array);

		FOR_EACH (frame, row->stack->frames) {
			while (frames.count <= (*frame)->number)
				ARRAY_APPEND(frames, NULL);

			json_t **made = &frames.items[(*frame)->number];

			if (*made)
				json_array_append(stack, *made);
			else
				json_array_append_new(stack, *made = frame_to_json(*frame));
		}
		json_array_append_new(json_member(entry, row->name, json_array), object);
	}
}

static json_t *thread_to_json(const struct table *table)
{
	json_t *entry = json_object();

	if (table->ranks)
		json_set_number(entry, "Rank", table->thread->process->rank);
	json_set_text(entry, "Hostname", table->thread->process->hostname);
	json_set_number(entry, "Process", table->thread->process->pid);
	json_set_number(entry, "Thread", table->thread->tid);
	if (table->thread_name)
		json_set_text(entry, "Thread name", table->thread_name);
	if (table->device) {
		json_set_number(entry, "Device pointer", table->device->handle);
		json_set_number(entry, "Subdevice pointer", table->device->subdevice_handle);
	}
	return entry;
}

void json_add_table(json_t *root, const struct table *table)
{
	json_t *parent = in_group(root, table->kind->json_group);
	const char *key = table->kind->name;
	json_t *entry = table->thread ? thread_to_json(table) : json_object();

	if (table->kind->has_levels) {
		parent = in_group(parent, key);
		key = format_text("%d", table->level);
	}
	if (table->rank)
		json_set_number(entry, "Rank", table->rank->rank);
	if (table->thread || table->rank)
		json_array_append_new(json_member(parent, key, json_array), entry);
	else
		json_object_set_new(parent, key, entry);
	FOR_EACH (fact, table->facts)
		json_set_number(entry, fact->name, fact->value);
	if (table->kind->is_by_stack) {
		add_rows_by_stack(entry, table);
		return;
	}

	json_t *data = in_group(entry, "data");

	FOR_EACH (row, table->rows)
		with_cells(in_group(data, row->name), table, row);
	if (!table->kind->lacks_total)
		with_cells(in_group(data, table->total.name), table, &table->total);
}

void json_add_list(json_t *object, const struct table *table)
{
	json_t *list = json_member(object, table->kind->name, json_array);

	FOR_EACH (row, table->rows) {
		json_t *entry = json_object();

		json_set_text(entry, "name", row->name);
		json_array_append_new(list, with_cells(entry, table, row));
	}
}

void json_add_total(json_t *object, const struct table *table)
{
	with_cells(object, table, &table->total);
}

void json_print(json_t *root, FILE *stream)
{
	json_object_set_new(root, "units", json_pack("{ss ss}", "size", "bytes", "time", "ns"));
	json_dumpf(root, stream, JSON_ENSURE_ASCII);
	fputc('\n', stream);
	json_decref(root);
}
