/* The telemetry of Slingshot's network cards. The variables are THAPI's. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "xprof/base/index.h"
#include "xprof/base/variables.h"
#include "xprof/record/samplers/sensors/sources/sysfs.h"

#define VARIABLE(name) "LTTNG_UST_CXI_SAMPLING_" name
/* A counter of the retry handler, which is a daemon with files of its own. */
#define HANDLER_PREFIX "rh:"

typedef ARRAY(const char *) name_list;

/* The traffic, and the signs that the network drops packets or lacks resources. */
static const char *const usual[] = {
	"hni_sts_tx_ok_octets", "hni_sts_rx_ok_octets", "pct_*_timeouts", "pct_no_*_nacks",
	"pct_retry_*",		"pct_resource_busy",	"rh:nacks",	  "rh:*_timeouts",
};

/* One name or glob in a line. */
static name_list listed_counters(void)
{
	const char *path = variable_or(VARIABLE("CXI_COUNTERS_FILE"), NULL);
	FILE *file = path ? fopen(path, "re") : NULL;
	name_list names = { 0 };
	char line[256];

	if (path && !file)
		source_refuse(VARIABLE("CXI_COUNTERS_FILE") ": cannot read '%s': %s", path,
			      strerror(errno));
	while (file && fgets(line, sizeof(line), file)) {
		const char *name = line + strspn(line, " \t");
		size_t length = strcspn(name, "# \t\r\n");

		if (length)
			ARRAY_APPEND(names, copy_text(name, length));
	}
	if (file)
		fclose(file);
	return names;
}

static void take_period(void)
{
	const char *text = variable_or(VARIABLE("CXI_PERIOD_MS"), NULL);
	char *end = NULL;
	long ms = text ? strtol(text, &end, 10) : 0;

	if (ms > 0 && ms <= INT32_MAX && !*end)
		source_set_interval((uint64_t)ms * 1000000);
	else if (text)
		source_refuse(VARIABLE("CXI_PERIOD_MS") " must be a positive number, not '%s'",
			      text);
}

/* False if the card has none of that name. */
static bool add_counters(const char *card, const char *glob)
{
	static struct index added = { .value_size = sizeof(bool) };
	bool is_of_handler = !strncmp(glob, HANDLER_PREFIX, strlen(HANDLER_PREFIX));
	const char *prefix = is_of_handler ? HANDLER_PREFIX : "";
	const char *directory =
		is_of_handler ? format_text("%s/%s", variable_or(VARIABLE("RH_BASE"), "/run/cxi"),
					    basename(card))
			      : format_text("%s/device/telemetry", card);
	path_list files = sysfs_list(directory, glob + strlen(prefix));

	FOR_EACH (path, files) {
		const char *file = basename(*path);
		bool *is_added = index_get(&added, TEXT_KEY(*path));

		if (!*is_added)
			sysfs_add(directory, file,
				  (struct sensor_spec){ .device = basename(card),
							.name = format_text("%s%s", prefix, file),
							.unit = strstr(file, "octets")
									? SENSOR_BYTES
									: SENSOR_COUNT,
							.accumulates = true });
		*is_added = true;
	}
	return files.count;
}

static bool add_to_cards(path_list cards, const char *glob)
{
	bool exists = false;

	FOR_EACH (card, cards)
		exists |= add_counters(*card, glob);
	return exists;
}

static void open_cards(void)
{
	path_list cards =
		sysfs_list(variable_or(VARIABLE("CXI_BASE"), sysfs_path("class/cxi")), "*");

	if (!cards.count)
		return;

	name_list listed = listed_counters();
	const char *unknown = NULL;

	take_period();
	FOR_EACH (name, listed)
		if (!add_to_cards(cards, *name))
			unknown = join_text(unknown, ", ", *name);
	for (size_t i = 0; !listed.count && i < COUNT_OF(usual); i++)
		add_to_cards(cards, usual[i]);
	if (unknown)
		source_refuse("no card has %s", unknown);
}

const struct sensor_source cxi_source = { CXI_SOURCE, open_cards, sysfs_read };
