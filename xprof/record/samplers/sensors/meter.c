#include "xprof/record/samplers/sensors/meter.h"

#include <sys/param.h>

#define MICROJOULES_IN_WATT_NS 1e-3

/* A number that falls has wrapped if that takes less than half of its range. Otherwise it was
 * reset, and has counted from zero since; or it is a step back, which is worth nothing. */
static uint64_t steps_to(struct meter *meter, uint64_t count)
{
	uint64_t before = meter->raw.count;
	uint64_t greatest = meter->wraps_after ?: UINT64_MAX;
	uint64_t wrapped = greatest - before + count + 1;

	if (count >= before)
		return count - before;
	if (before <= greatest && wrapped <= greatest / 2)
		return wrapped;
	meter->resets++;
	return count < before / 2 ? count : 0;
}

static uint64_t rounded(double amount)
{
	return amount < 0x1p63 ? (uint64_t)(amount + 0.5) : 0;
}

static uint64_t amount_to(struct meter *meter, const struct raw_value *raw, uint64_t ns)
{
	if (!raw->has_count)
		return rounded((raw->level + meter->raw.level) / 2 * (double)ns *
			       MICROJOULES_IN_WATT_NS);

	uint64_t steps = steps_to(meter, raw->count);

	return meter->scale == 1 ? steps : rounded((double)steps * meter->scale);
}

static void update_rate(struct meter *meter, const struct raw_value *raw, uint64_t amount,
			uint64_t ns, uint64_t interval_ns)
{
	bool has_own_time = meter->raw.own_ns && raw->own_ns > meter->raw.own_ns;

	if (has_own_time)
		ns = raw->own_ns - meter->raw.own_ns;
	if (raw->has_level)
		meter->rate = raw->level;
	else if (!meter->has_rate || ns >= interval_ns / 2)
		meter->rate = sensor_amount(meter->unit, (double)amount) * 1e9 / (double)ns;
	meter->has_rate = true;
}

static bool take_growth(struct meter *meter, const struct raw_value *raw, const struct moment *now,
			uint64_t interval_ns, struct stored_reading *reading)
{
	uint64_t ns = MAX(now->ns - meter->before.ns, 1);
	uint64_t on_ns = now->on_ns - meter->before.on_ns;
	uint64_t amount = amount_to(meter, raw, ns);

	update_rate(meter, raw, amount, ns, interval_ns);
	*reading = (struct stored_reading){
		.end_ns = now->last_on_ns,
		.length_ns = on_ns,
		.amount =
			on_ns < ns ? rounded((double)amount * (double)on_ns / (double)ns) : amount,
		.value = meter->rate,
	};
	return on_ns;
}

/* The hardware has not updated it since. */
static bool is_stale(const struct meter *meter, const struct raw_value *raw)
{
	return raw->own_ns && raw->own_ns == meter->raw.own_ns && raw->count == meter->raw.count;
}

bool meter_take(struct meter *meter, const struct raw_value *raw, const struct moment *now,
		uint64_t interval_ns, struct stored_reading *reading)
{
	bool is_first = !meter->before.ns;
	bool has_reading = false;

	if (!raw->has_level && !raw->has_count)
		return false;
	/* Energy that is counted is never also made from the power. */
	if (meter->raw.has_count && (!raw->has_count || (is_stale(meter, raw) && !now->is_last)))
		return false;
	if (!meter->accumulates) {
		*reading = (struct stored_reading){
			.end_ns = now->ns,
			.length_ns = MAX(is_first ? 0 : now->on_ns - meter->before.on_ns, 1),
			.value = raw->level,
		};
		has_reading = now->is_on;
	} else if (!is_first && raw->has_count == meter->raw.has_count) {
		has_reading = take_growth(meter, raw, now, interval_ns, reading);
	}
	meter->before = *now;
	meter->raw = *raw;
	return has_reading;
}
