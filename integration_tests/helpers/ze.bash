# What the Level Zero tests share. They run on the test driver, behind real loaders and their validation layer.
# shellcheck disable=SC2154 # bats' run sets output

setup() {
	[[ -e $PREFIX/share/thapi/ze_schema.json ]] || skip "built without Level Zero"
	enter_test_directory
	export ZE_ENABLE_ALT_DRIVERS=$DRIVERS/ze/driver.so
	export ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 TEST_ZE_NO_LEAKS=1 TEST_ZE_NO_BLOCKING=1
}

has_current_loader() {
	[[ -e ${THAPI_TEST_ZE_LOADER-}/libze_loader.so.1 ]]
}

use_current_loader() {
	has_current_loader || skip "THAPI_TEST_ZE_LOADER names no directory with a current loader"
	export LD_LIBRARY_PATH=$THAPI_TEST_ZE_LOADER
}

need_function() {
	[[ "$API_FLAGS " != *"-DLACKS_$1 "* ]] || skip "the headers have no $1"
}

# on_both_loaders COMMAND: on the system's, and on a current one that also wraps the driver's handles.
on_both_loaders() {
	"$@"
	use_current_loader
	"$@"
	ZE_ENABLE_LOADER_INTERCEPT=1 "$@"
	unset LD_LIBRARY_PATH
}

# The flag for in-order lists is newer than what the system's validation layer may accept.
in_any_order() {
	on_both_loaders scenario "$@"
	use_current_loader
	scenario "$@" in-order
}

use_sycl() {
	[[ -x ${THAPI_TEST_SYCL-}/bin/icpx ]] || skip "THAPI_TEST_SYCL names no SYCL toolchain; see ./dev test-sycl"
	export LD_LIBRARY_PATH=$THAPI_TEST_SYCL/lib PATH=$PATH:$THAPI_TEST_SYCL/bin
	unset TEST_ZE_NO_LEAKS
}
