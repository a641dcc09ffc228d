/* Gives each function, command and range its activity. */
#include "xprof/model/explain/window.h"
#include "xprof/model/tables/tally.h"

/* Past so many, new names share one. */
#define MOST_ACTIVITIES 50000

struct named_activity {
	struct activity activity;
	const char *stored_name;
};

static void add_activity(struct window *window, struct activity *activity, enum part_kind kind,
			 const char *backend, const char *name)
{
	*activity = (struct activity){ .number = window->activities.count,
				       .kind = kind,
				       .name = name,
				       .backend = keep_text(backend) };
	ARRAY_APPEND(window->activities, activity);
}

struct activity *activity_named(struct window *window, enum part_kind kind, const char *backend,
				const char *stored_name)
{
	struct index *index = &window->activities_by_name;
	struct named_activity *named = window->latest_named[kind];

	if (named && !strcmp(named->stored_name, stored_name))
		return &named->activity;
	index->value_size = sizeof(*named);
	if (index->count >= MOST_ACTIVITIES && !index_find(index, INDEX_KEY(stored_name, kind)))
		stored_name = "(other names)";
	named = window->latest_named[kind] = index_get(index, INDEX_KEY(stored_name, kind));
	if (!named->stored_name) {
		named->stored_name = keep_text(stored_name);
		add_activity(window, &named->activity, kind, backend,
			     tally_row_name(name_for_report(stored_name)));
	}
	return &named->activity;
}

struct activity *activity_add_function(struct window *window, const struct span *call)
{
	struct activity *activity = allocate(sizeof(*activity));

	add_activity(window, activity, PART_CALL, call->backend, name_for_report(call->name));
	activity->role = span_role(call);
	activity->communicates = backend_has_role(call->backend, ROLE_MESSAGE);
	/* These wait for other ranks, and not for a command that happens to end meanwhile. */
	if (activity->communicates && activity->role == ROLE_WAIT)
		activity->role = ROLE_MESSAGE;
	if (activity->communicates && activity->role == ROLE_POLL)
		activity->role = ROLE_OTHER;
	activity->is_of_layer = backend_is_layer(call->backend);
	return window->functions[call->call.function->index] = activity;
}
