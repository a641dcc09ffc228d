#include "xprof/reports/html/curve.h"

#include <stdbool.h>
#include <sys/param.h>

static bool join(struct curve_point *point, const struct curve_point *next, uint64_t joined_ns)
{
	if (next->ns > point->ns && next->ns - point->ns > joined_ns)
		return false;
	point->least = MIN(point->least, next->least);
	point->most = MAX(point->most, next->most);
	point->last = next->last;
	return true;
}

static void reduce(struct curve *curve, size_t count)
{
	while (curve->count > MAX(count, 1)) {
		size_t last = 0;

		curve->joined_ns = curve->joined_ns * 2 + 1;
		for (size_t i = 1; i < curve->count; i++)
			if (!join(&curve->points[last], &curve->points[i], curve->joined_ns))
				curve->points[++last] = curve->points[i];
		curve->count = last + 1;
	}
}

void curve_add(struct curve *curve, uint64_t ns, double value)
{
	struct curve_point point = { ns, value, value, value };

	if (curve->count && join(&curve->points[curve->count - 1], &point, curve->joined_ns))
		return;
	if (curve->count == CURVE_POINTS)
		reduce(curve, (size_t)CURVE_POINTS / 4 * 3);
	curve->points[curve->count++] = point;
}

json_t *curve_to_json(struct curve *curve, size_t count)
{
	json_t *numbers = json_array();

	reduce(curve, count);
	for (const struct curve_point *point = curve->points; point < curve->points + curve->count;
	     point++) {
		json_array_append_new(numbers, json_integer((json_int_t)point->ns));
		json_array_append_new(numbers, json_real(point->least));
		json_array_append_new(numbers, json_real(point->most));
		json_array_append_new(numbers, json_real(point->last));
	}
	return numbers;
}
