# The generator, on the installed OpenCL headers and on a toy API.
# bats file_tags=unsanitized
load ../helpers/common

generate() {
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$SOURCE/generators "$PYTHON" -m thapi_gen --output generated "$@"
}

fields_of() {
	jq -c ".events[] | select(.name | endswith(\":$1\")) | [.fields[] | $2]" generated/*_schema.json
}

copy_toy() {
	cat "$TESTS/generator/toy.h" >toy.h
	cat "$TESTS/generator/toy.yaml" >toy.yaml
	cat "$TESTS/generator/manifest.yaml" >manifest.yaml
}

toy_compiles() {
	generate list manifest.yaml
	compile -I. -Wall -Wextra -Werror -fsyntax-only generated/toy_wrappers.c
}

# strict_error PART: the toy fails in strict mode, with nothing written.
strict_error() {
	run -1 generate backend --strict toy.yaml
	contains "$output" "$1"
	[[ ! -e generated/toy_wrappers.c ]]
}

@test "every function of the OpenCL headers is covered, and every pointer explained" {
	# shellcheck disable=SC2086 # several flags
	generate backend --strict --root "$SOURCE" "$SOURCE/backends/opencl/spec.yaml" $API_FLAGS $PARSER_FLAGS
	# The compiler's own list, in which a function's name is the word before a parenthesis.
	compile -E -P "$SOURCE/headers/opencl_api.h" | tr '\n' ' ' | grep -oP 'extern [^;(]*\K\bcl[A-Z]\w+(?=\s*\()' | sort -u >declared
	(($(wc -l <declared) > 150))
	diff declared <(jq -r '.events[].name' generated/opencl_schema.json | sed -n 's/^lttng_ust_opencl:\(.*\)_exit$/\1/p' | sort)
	[[ $(fields_of clGetDeviceIDs_exit .name) == '["failed","result","devices_vals","num_devices_val"]' ]]
}

@test "a new API needs only a spec" {
	copy_toy
	generate backend --strict toy.yaml
	toy_compiles
	[[ $(fields_of toyOpen_entry .name) == '["name","size","box","name_val","size_val"]' ]]
	[[ $(fields_of toyOpen_entry '.type.fields // empty | .[] | [.name, .offset]') == '[["width",0],["scales",8]]' ]]
	[[ $(fields_of toyOpen_exit .type.kind) == '["unsigned","signed","handle"]' ]]
}

@test "an unexplained pointer is a located error, and for users a warning and an address" {
	copy_toy
	echo 'toy_status toyNew(float *weights);' >>toy.h
	strict_error "toy.h:14:26: error: no rule explains the pointer 'weights' of toyNew"
	run -0 generate backend toy.yaml
	contains "$output" "toy.h:14:26: warning: no rule explains the pointer 'weights' of toyNew; only its address"
	[[ $(fields_of toyNew_entry .name) == '["weights"]' ]]
	toy_compiles
}

@test "revisions are paired with their typedefs, and a mismatch is a located error" {
	copy_toy
	cat >>toy.h <<-'EOF'
		toy_status toyRun(int steps), toyRun_v2(long steps), toyRun_v2_own(long steps);
		typedef toy_status (*toyRun_since900)(int), (*toyRun_since1000)(long), (*toyRun_since1100_own)(long);
	EOF
	cat >>toy.yaml <<-'EOF'
		revisions:
		  functions: '(?P<base>toyRun)(_v(?P<revision>\d))?(?P<variant>_own)?'
		  typedefs: '(?P<base>toyRun)_since(?P<since>\d+)(?P<variant>_own)?'
	EOF
	generate backend --strict toy.yaml
	[[ $(grep '{ "toyRun' generated/toy_wrappers.c | cut -d, -f3,4 | xargs) == "900, false 1000, false 1100, true" ]]
	rm -r generated
	sed -i 's/since900)(int)/since900)(long)/' toy.h
	strict_error "toy.h:14:12: error: the revisions of toyRun do not match its typedefs"
}

@test "a function that cannot be wrapped likewise" {
	copy_toy
	echo 'void toyLog(const char *format, ...);' >>toy.h
	strict_error "toy.h:14:6: error: cannot wrap toyLog: its parameters are not fixed"
	run -0 generate backend toy.yaml
	contains "$output" "warning: cannot wrap toyLog"
	toy_compiles
}

@test "an excluded function is left out without a word" {
	copy_toy
	printf '%s\n' 'void toyLog(const char *format, ...);' 'toy_status toyLogLevel(float *level);' >>toy.h
	echo 'excluded: [toyLog*]' >>toy.yaml
	run -0 generate backend toy.yaml
	[[ -z $output ]]
	run -1 grep toyLog generated/toy_{schema.json,stubs.S,functions.h}
}

@test "more functions than there are event ids for are an error" {
	copy_toy
	printf 'void toyStep%d(void);\n' {1..2046} >>toy.h
	strict_error "toy.yaml:4:1: error: 2049 functions are left to wrap, and a backend needs from 1 to 2048"
}

@test "a stub passes on every kind of argument, and tells the unwinder of its call" {
	generate backend --strict --sdt --root "$SOURCE" "$TESTS/generator/stubs/spec.yaml"
	generate list "$TESTS/generator/stubs/manifest.yaml"
	compile -I. "$TESTS/generator/stubs/program.c" generated/shapes_stubs.S -pthread -o program
	./program
}

@test "a broken header is a located error" {
	copy_toy
	echo 'toy_status toyBad(no_such_type x);' >>toy.h
	strict_error "toy.h:14:19: error: unknown type name 'no_such_type'"
}

@test "a bad spec is a located error" {
	with_line() {
		copy_toy
		echo "$1" >>toy.yaml
		strict_error "toy.yaml:$2"
	}
	with_line '  - {is: vector, names: [x]}' "12:10: error: 'vector' is not one of"
	with_line '  - {is: array, names: [x]}' "12:5: error: 'array' needs a length"
	with_line '  - {is: value, names: [typo]}' "12:25: error: 'typo' matches nothing"
	with_line 'header: x' "12:1: error: 'header' is given twice"
	with_line 'hooks: [{for: [toyShut], after: f()}]' "12:16: error: 'toyShut' matches nothing"
	with_line 'hooks: [{for: [toyOpen], after: f(path)}]' "12:33: error: toyOpen has no 'path'"
	with_line 'hooks: [{for: [toyOpen], after: f(size + 1)}]' "12:33: error: expected hook(name"
	with_line '  - {is: array, length: 256, names: [x]}' "12:25: error: expected a length from 1 to 255"
	with_line 'roles: [{is: sleep, names: [toyOpen]}]' "12:14: error: 'sleep' is not one of: compile,"
	with_line 'roles: [{is: wait, names: [toyWait]}]' "12:28: error: 'toyWait' matches nothing"
	with_line 'excluded: [toyLog]' "12:12: error: 'toyLog' matches nothing"
	with_line 'excluded: [toy*]' "4:1: error: 0 functions are left to wrap"
	with_line 'hooks: [' "13:1: error:"
}

@test "a bad manifest is a located error" {
	copy_toy
	echo 'options: [{name: toy-mode, value: X, help: x, choices: [a, b, c, d, e]}]' >>manifest.yaml
	strict_error "manifest.yaml:4:56: error: expected from 2 to 4 choices"
	printf 'api: toy\nlevel: 1\nreports_calls: true\nenvironment: [{variable: A, value: b, default: c}]\n' >manifest.yaml
	strict_error "manifest.yaml:4:15: error: expected one of value, default, joined_by"
	printf 'api: toy\nlevel: 1\n' >manifest.yaml
	strict_error "manifest.yaml:1:1: error: expected either 'runtime' or 'tool_variable'"
}
