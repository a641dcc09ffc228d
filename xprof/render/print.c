#include "xprof/render/print.h"

#include "xprof/render/csv.h"
#include "xprof/render/json.h"
#include "xprof/render/text.h"

void table_print(struct table table, const struct view *view, FILE *stream)
{
	if (view->format == FORMAT_JSON) {
		json_t *root = json_object();

		json_add_table(root, &table);
		json_print(root, stream);
	} else if (view->format == FORMAT_CSV) {
		csv_print((table_list){ &table, 1 }, csv_fields_of(table.kind), stream);
	} else {
		text_print_table(&table, view->max_name_size, stream);
	}
}
