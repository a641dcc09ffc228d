# References that preloading alone would bind wrongly.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables; and those set by bats' run and by work.bash
load ../helpers/common
load ../helpers/work
load ../helpers/cases

# A sanitizer starts later than the constructors that this is about.
# bats test_tags=unsanitized
@test "a weak reference is NULL unless a runtime in its scope defines the function" {
	copy_opener
	is_null() {
		build_c -DFUNCTION="$START" "$HERE/weak.c" -o weak -fPIE -pie
		build_c -DFUNCTION="$START" "$HERE/weak.c" -o weak.so -shared -fPIC -Wl,-z,now,--hash-style=sysv
		build_c -DFUNCTION="$START" "$HERE/weak.c" -o linked.so -shared -fPIC -Wl,--no-as-needed "$RUNTIME"
		build_c "$HERE/opener.c" -o early -ldl -Wl,--no-as-needed "$PWD/weak.so"
		for command in ./weak "./opener plugin ./weak.so x" "./early plugin ./weak.so x"; do
			# shellcheck disable=SC2086 # several words
			same_as_untraced $command
			[[ $output == "in code: 0, in data: 0" ]]
		done
		same_as_untraced ./opener plugin ./linked.so x
		[[ $output == "in code: 1, in data: 1" ]]
	}
	everywhere is_null
}

@test "another library's own function with an API's name is not that API" {
	copy_opener
	is_its_own() {
		build_c -DFUNCTION="$START" "$HERE/same_name.c" -o libown.so -shared -fPIC
		build_c "$HERE/opener.c" -o linked -ldl -Wl,--no-as-needed "$PWD/libown.so"
		for program in ./opener ./linked; do
			same_as_untraced "$program" plugin ./libown.so x
			[[ $output == $'its own\n2748779069440' ]]
			check '.host == null'
		done
		echo "int $START(void) { return 42; }" | cc -x c - -shared -fPIC -o "lib${backend}_utils.so"
		same_as_untraced ./opener runtime "./lib${backend}_utils.so" "$START"
		check '.host == null'
	}
	everywhere is_its_own
}

# The sanitizers refuse RTLD_DEEPBIND.
# bats test_tags=unsanitized
@test "a library that is opened with RTLD_DEEPBIND is traced, and its other symbols bind as untraced" {
	copy_opener
	is_traced() {
		export TEST_RUNTIME=$RUNTIME TEST_FUNCTION=$START
		build_c "$HERE/opener.c" -o linked -ldl -Wl,--no-as-needed "$RUNTIME"
		for flags in -Wl,-z,lazy -Wl,-z,now; do
			build_with_work deep.so -shared -fPIC -fno-builtin -fsemantic-interposition "$flags" "$HERE/deep.c"
			profile ./opener plugin ./deep.so x
			mv tally.json shallow.json
			for program in ./opener ./linked; do
				profile "$program" deep ./deep.so x
				contains "$output" "its own puts"
				launched 7
				[[ $(tally counts) == "$(tally counts shallow.json)" ]]
			done
		done
	}
	everywhere is_traced
}
