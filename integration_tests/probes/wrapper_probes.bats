# configure --enable-sdt. `./dev test-variants` runs this on its second build.
# shellcheck disable=SC2154 # set by bats' run, and by work.bash
load ../helpers/common
load ../helpers/work

@test "each wrapper has an entry and an exit probe, where gdb reads arguments and results" {
	grep -qxF 'S["WITH_SDT_TRUE"]=""' "$THAPI_BUILD/config.status" || {
		[[ -z $(readelf -n "$LIBDIR"/thapi/libThapiBackend_*.so | grep stapsdt || true) ]]
		skip "this build has no probes; the second one has"
	}
	need_command gdb
	diff <(jq -r '.events[].name | ltrimstr("lttng_ust_")' "$PREFIX"/share/thapi/{ze,abacus,mpi}_schema.json | sort) \
		<(readelf -n "$LIBDIR"/thapi/libThapiBackend_*.so | awk '/Provider:/ { provider = substr($2, 7) } /Name:/ { print provider ":" $2 }' | sort -u)
	# shellcheck disable=SC2016 # gdb's variables
	ZE_ENABLE_ALT_DRIVERS=$THAPI_BUILD/integration_tests/drivers/ze/driver.so run -0 iprof gdb -nx -batch -ex 'break main' -ex 'run leaks' \
		-ex 'break -probe-stap thapi_ze:zeMemAllocDevice_entry' -ex continue -ex continue -ex 'printf "size %d\n", $_probe_arg2' \
		-ex 'break -probe-stap thapi_ze:zeMemAllocDevice_exit' -ex continue -ex 'printf "result %d of %d\n", $_probe_arg0, $_probe_argc' \
		-ex delete -ex continue "$PROGRAMS/work/ze"
	contains "$output" "size 1000"
	contains "$output" "result 0 of 1"
}
