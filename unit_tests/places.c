/* Stacks and functions in few words. */
#include <string.h>

#include "unit_tests/unit.h"
#include "xprof/model/tables/places.h"

TEST(a_short_name_has_no_types_and_one_scope)
{
	static const char *const names[][2] = {
		{ "main", "main" },
		{ "libx.so+0x1f40", "libx.so+0x1f40" },
		{ "void app::Solver<std::pair<int, float> >::step(int, char const*) const",
		  "Solver::step" },
		{ "(anonymous namespace)::run(void (*)(int)) [clone .cold]", "run" },
		{ "non-virtual thunk to a::B::~B()", "B::~B" },
		{ "Matrix::operator<<(int)", "Matrix::operator<<" },
		{ "bool operator< <int>(A, A)", "operator<" },
		{ "Kernel::operator()(int) const", "Kernel::operator()" },
		{ "operator new(unsigned long)", "operator new" },
		{ "operators(int)", "operators" },
		{ "solve(int) const::{lambda(float)#1}::operator()(float) const",
		  "solve::{lambda}" },
		{ "name[abi:cxx11](int)", "name" },
		{ "decltype ({parm#1}->x) get<A>(A*)", "get" },
		{ "broken(<", "broken" },
		{ "(", "(" },
		{ "", "" },
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_string_equal(function_short_name(names[i][0]), names[i][1]);
}

/* Innermost first, with spaces between. Each is "library:function", or with ":file" for line 7. */
static const struct stack *stack_of(const char *text)
{
	static struct stacks stacks;
	struct stack *stack = allocate(sizeof(*stack));
	char *frames = format_text(" %s", text);

	for (char *rest; (rest = strrchr(frames, ' '));) {
		struct frame frame = { .line = 7 };

		*rest++ = '\0';
		frame.library = strsep(&rest, ":");
		frame.function = strsep(&rest, ":");
		frame.file = rest ? rest : "";
		frame.is_stripped = strchr(frame.function, '+');
		ARRAY_APPEND(stack->frames, stacks_frame(&stacks, frame));
	}
	return stack;
}

static const char *text_beside(const char *stack, const char *other)
{
	struct caller_tree tree = { 0 };

	caller_tree_add(&tree, stack_of(stack));
	caller_tree_add(&tree, stack_of(other));
	return caller_tree_text(&tree, stack_of(stack), 80);
}

static const char *place_of(const char *stack)
{
	return frame_text(stack_own_frame(stack_of(stack)));
}

TEST(the_place_is_the_innermost_frame_that_tells_the_most)
{
	assert_string_equal(place_of("/opt/libblas.so:gemm app:at:/usr/include/v.h "
				     "app:solve:src/cg.c app:main:main.c"),
			    "solve (cg.c:7)");
	assert_string_equal(place_of("/opt/libmd.so:libmd.so+0x10 /opt/libmd.so:step "
				     "/opt/bin/python3.11:cfunction_call:method.c"),
			    "step");
	assert_string_equal(place_of("app:app+0x10 /lib/libc.so.6:__libc_start_main"), "app+0x10");
	assert_null(stack_own_frame(&(struct stack){ 0 }));
}

TEST(in_python_the_place_is_the_users_line)
{
#define PY PYTHON_LIBRARY ":"
#define PACKAGE \
	"/e/site-packages/_x.so:enqueue:x.c " PY "f:<invoker> " PY "K.run:/e/site-packages/x.py "
	static const char *const places[][2] = {
		{ PACKAGE PY "f:/usr/lib/python3.11/functools.py " PY
			     "main.<locals>.step:/h/include/a.py",
		  "main.<locals>.step (a.py:7)" },
		{ PACKAGE PY "<module>:<string> " PY "<module>:/h/bin/a.py", "<module> (a.py:7)" },
		{ PACKAGE PY "<module>:<string>", "<module> (<string>:7)" },
		{ PACKAGE PY "step:<ipython-input-3-1f>", "step (<ipython-input-3-1f>:7)" },
		{ PY "K.run:/e/dist-packages/x.py " PY "<module>:/e/bin/x", "K.run (x.py:7)" },
		{ "/h/mine.so:solve:cg.c " PY "<module>:/h/a.py", "solve (cg.c:7)" },
	};

	for (size_t i = 0; i < COUNT_OF(places); i++)
		assert_string_equal(place_of(places[i][0]), places[i][1]);
	assert_string_equal(text_beside(places[0][0], places[0][0]), "main.<locals>.step (a.py:7)");
}

TEST(callers_that_differ_only_far_out_are_told_apart)
{
	assert_string_equal(
		text_beside("l:a l:b l:c l:d l:forces l:step", "l:a l:b l:c l:d l:move l:step"),
		"a < b < ... < forces");
}

TEST(a_stack_with_nothing_of_the_programs_own_says_so)
{
	const char *stack = "/lib/libffi.so.8:ffi_call /usr/bin/python3.11:PyEval_EvalCode";

	assert_string_equal(text_beside(stack, stack), "(only frames of Python or the C library)");
}

TEST(a_librarys_frames_are_shown_only_where_they_differ)
{
	const char *stack = "l:launch l:factor l:solve app:run:a.c app:main:a.c";

	assert_string_equal(text_beside(stack, stack), "run (a.c:7) < main (a.c:7)");
	assert_string_equal(text_beside(stack, "l:launch l:pivot l:solve app:run:a.c app:main:a.c"),
			    "factor < ... < run (a.c:7) < main (a.c:7)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_short_name_has_no_types_and_one_scope),
		cmocka_unit_test(the_place_is_the_innermost_frame_that_tells_the_most),
		cmocka_unit_test(in_python_the_place_is_the_users_line),
		cmocka_unit_test(callers_that_differ_only_far_out_are_told_apart),
		cmocka_unit_test(a_stack_with_nothing_of_the_programs_own_says_so),
		cmocka_unit_test(a_librarys_frames_are_shown_only_where_they_differ),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
