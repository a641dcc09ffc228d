# The example backend of docs/adding-an-api.md.
load ../helpers/common

@test "the example backend gives a tally, a listing and device times" {
	[[ -e $PREFIX/share/thapi/abacus_schema.json ]] || skip "built without --enable-example-backend"
	compile -shared -fPIC "$SOURCE/examples/backend/runtime.c" -o libabacus.so
	compile "$SOURCE/examples/backend/program.c" -o program -L. -labacus -Wl,-rpath,"$PWD"
	profile ./program
	check '.host."1".data | map_values([.call, .error]) == {abacusSubmit: [5, 1], abacusWait: [1, null], Total: [6, 1]}'
	check '.device.data | map_values([.call, .time]) == {add: [2, 5000], carry: [1, 10000], Total: [3, 15000]}'
	check '.run.untimed_commands == 1 and .run.devices[0].name == "Abacus"'
	run -0 iprof -b abacus -t ./program
	contains "$output" 'beads: 10, job: 0x'
	contains "$output" 'lttng_ust_abacus:abacusSubmit_exit: result: ABACUS_INVALID'
}
