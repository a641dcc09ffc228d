#include "xprof/reports/html/series.h"

#include <stdbool.h>
#include <sys/param.h>

static bool join(struct series_point *point, const struct series_point *next, uint64_t joined_ns)
{
	if (next->ns > point->ns && next->ns - point->ns > joined_ns)
		return false;
	point->least = MIN(point->least, next->least);
	point->most = MAX(point->most, next->most);
	point->last = next->last;
	return true;
}

static void reduce(struct series *series, size_t count)
{
	while (series->count > MAX(count, 1)) {
		size_t last = 0;

		series->joined_ns = series->joined_ns * 2 + 1;
		for (size_t i = 1; i < series->count; i++)
			if (!join(&series->points[last], &series->points[i], series->joined_ns))
				series->points[++last] = series->points[i];
		series->count = last + 1;
	}
}

void series_add(struct series *series, uint64_t ns, double value)
{
	struct series_point point = { ns, value, value, value };

	if (series->count && join(&series->points[series->count - 1], &point, series->joined_ns))
		return;
	if (series->count == SERIES_POINTS)
		reduce(series, (size_t)SERIES_POINTS / 4 * 3);
	series->points[series->count++] = point;
}

json_t *series_to_json(struct series *series, size_t count)
{
	json_t *numbers = json_array();

	reduce(series, count);
	for (const struct series_point *point = series->points;
	     point < series->points + series->count; point++) {
		json_array_append_new(numbers, json_integer((json_int_t)point->ns));
		json_array_append_new(numbers, json_real(point->least));
		json_array_append_new(numbers, json_real(point->most));
		json_array_append_new(numbers, json_real(point->last));
	}
	return numbers;
}
