/* The callbacks of the Kokkos Tools interface that tell what the program does. */
#include <errno.h>
#include <string.h>

#include "utils/annotate/annotation.h"
#include "utils/annotate/labelled_memory.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/names.h"

struct memory_space {
	char name[64];
};

/* An end is ours only if it has the id that our beginning gave. */
#define OUR_ID 0x7468617069ull
/* It keeps the sections' keys apart from those of other backends' ranges. */
#define SECTION_KEYS (1ull << 61)
#define MAX_SECTIONS 65536

static const char source[] = "kokkos";

/* Regions and marks have their plain names. */
static struct domain regions, loops, reductions, scans, copies, fences;

static struct handle_map section_names;
static uint32_t latest_section;

__attribute__((constructor)) static void make_domains(void)
{
	regions = domain_named(source, "");
	loops = domain_named(source, "parallel_for");
	reductions = domain_named(source, "parallel_reduce");
	scans = domain_named(source, "parallel_scan");
	copies = domain_named(source, "deep_copy");
	fences = domain_named(source, "fence");
}

static void push_label(const struct domain *domain, const char *label)
{
	range_push(domain, label, strlen(label));
}

/* In later versions a reduction without a label has the name of a template of Kokkos' own, whose
 * first argument is the program's functor. A tag that follows the template is needed, so that name
 * stays.
 */
static void push_reduction(const struct domain *domain, const char *label)
{
	static const char scope[] = "Kokkos::Impl::";
	static const char wrapper[] = "CombinedFunctorReducer<";
	const char *type = label + (strncmp(label, scope, strlen(scope)) ? 0 : strlen(scope));

	if (!strncmp(type, wrapper, strlen(wrapper)) && !strstr(type, ">/")) {
		const char *functor = type + strlen(wrapper);
		int depth = 0;

		for (const char *at = functor; *(at += strcspn(at, "<>(),")); at++) {
			depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
			if (*at == ',' && !depth) {
				range_push(domain, functor, (size_t)(at - functor));
				return;
			}
		}
	}
	push_label(domain, label);
}

#define BEGIN_AND_END(what, domain, push)                                             \
	EXPORTED void kokkosp_begin_##what(const char *label, UNUSED uint32_t device, \
					   uint64_t *id)                              \
	{                                                                             \
		*id = OUR_ID;                                                         \
		push(&(domain), label);                                               \
	}                                                                             \
	EXPORTED void kokkosp_end_##what(uint64_t id)                                 \
	{                                                                             \
		if (likely(id == OUR_ID))                                             \
			range_pop(&(domain));                                         \
	}

BEGIN_AND_END(parallel_for, loops, push_label)
BEGIN_AND_END(parallel_reduce, reductions, push_reduction)
BEGIN_AND_END(parallel_scan, scans, push_label)
BEGIN_AND_END(fence, fences, push_label)

EXPORTED void kokkosp_push_profile_region(const char *label)
{
	push_label(&regions, label);
}

EXPORTED void kokkosp_pop_profile_region(void)
{
	range_pop(&regions);
}

EXPORTED void kokkosp_profile_event(const char *label)
{
	annotation_mark(&regions, label, strlen(label));
}

/* A view keeps about a hundred bytes of its label, so little is ever cut. */
#define LABEL_SIZE 256ul

static char *append_label(char *to, const char *label)
{
	label = label[0] ? label : "(unnamed)";
	return mempcpy(to, label, strnlen(label, LABEL_SIZE));
}

EXPORTED void kokkosp_begin_deep_copy(UNUSED struct memory_space to_space, const char *to_label,
				      UNUSED const void *to, UNUSED struct memory_space from_space,
				      const char *from_label, UNUSED const void *from,
				      UNUSED uint64_t bytes)
{
	char name[2 * LABEL_SIZE + sizeof(" <- ")];
	const char *end = append_label(stpcpy(append_label(name, to_label), " <- "), from_label);

	range_push(&copies, name, (size_t)(end - name));
}

EXPORTED void kokkosp_end_deep_copy(void)
{
	range_pop(&copies);
}

EXPORTED void kokkosp_allocate_data(struct memory_space space, const char *label,
				    const void *address, uint64_t bytes)
{
	char name[sizeof(space.name) + LABEL_SIZE + sizeof(":")];
	char *end = mempcpy(name, space.name, strnlen(space.name, sizeof(space.name) - 1));

	*append_label(stpcpy(end, ":"), label) = '\0';
	labelled_memory_add(source, name, address, bytes);
}

EXPORTED void kokkosp_deallocate_data(UNUSED struct memory_space space, UNUSED const char *label,
				      const void *address, UNUSED uint64_t bytes)
{
	labelled_memory_remove(address);
}

/* A section is a range that need not nest, and that is started and stopped by its number. */

EXPORTED void kokkosp_create_profile_section(const char *label, uint32_t *id)
{
	int saved_errno = errno;
	struct name *name = name_intern_annotation(label);

	tracer_lock();
	*id = ++latest_section ?: ++latest_section;

	bool is_kept =
		section_names.count < MAX_SECTIONS && handle_map_put(&section_names, *id, name);

	tracer_unlock();
	if (!is_kept)
		name_remark_on_limit("Kokkos' sections past %d at once were not recorded",
				     MAX_SECTIONS);
	errno = saved_errno;
}

static const char *section_name(uint32_t id)
{
	tracer_lock();

	const struct name *name = id ? handle_map_get(&section_names, id) : NULL;

	tracer_unlock();
	return name ? name_text(name) : NULL;
}

EXPORTED void kokkosp_start_profile_section(uint32_t id)
{
	const char *name = section_name(id);

	if (name)
		span_start(SECTION_KEYS | id, &regions, name, strlen(name));
}

EXPORTED void kokkosp_stop_profile_section(uint32_t id)
{
	if (section_name(id))
		span_end(SECTION_KEYS | id);
}

EXPORTED void kokkosp_destroy_profile_section(uint32_t id)
{
	tracer_lock();
	if (id)
		handle_map_remove(&section_names, id);
	tracer_unlock();
}
