# The archive that ./dev pack makes, here from the tree under test.
# shellcheck disable=SC2154 # bats' run sets output
# bats file_tags=slow,unsanitized
load ../helpers/common

@test "the archive runs where it is unpacked, on its own libraries, and the program sees none of them" {
	need_command patchelf
	run -0 "$SOURCE/packaging/pack" "$PREFIX" iprof-test.tar.gz
	contains "$output" "it needs glibc 2."
	mkdir elsewhere
	tar -xf iprof-test.tar.gz -C elsewhere
	tree="$PWD/elsewhere/iprof-test"

	find "$tree" -type f \( -name '*.so*' -o -path '*/bin/iprof' \) -exec ldd {} + | grep ' => ' >needed
	grep -q "libjansson.* => $tree/" needed
	run -1 grep -vE " => $tree/|^.(lib(c|m|dl|rt|pthread|resolv)\.so|[^ ]*ld-linux)" needed

	PATH=$tree/bin:$PATH scenario opencl/device_work many
	PATH=$tree/bin:$PATH profile printenv
	contains "$output" "iprof-test"
	[[ $output != *bundled* ]]
}

@test "pack says what is wrong with a tree" {
	run -1 "$SOURCE/packaging/pack" . out.tar.gz
	contains "$output" "it has no bin/iprof"
}
