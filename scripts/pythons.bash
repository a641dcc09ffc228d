# The Pythons on which the tests of Python's frames run, beside Debian's own.
# shellcheck disable=SC2154 # variables shared with dev

# add_python VERSION: conda-forge's, with pyopencl. It does nothing without micromamba.
add_python() {
	local home=$build/pythons/$1
	install_from_conda_forge "$home" "python=$1" pip
	[[ -x $home/bin/python ]] || return 0
	[[ -d $home/lib/python$1/site-packages/pyopencl ]] ||
		step "installing pyopencl with pip into ${home#"$root"/}" "$home/bin/python" -m pip install --no-compile pyopencl
	THAPI_TEST_PYTHONS+=" $home/bin/python"
}

prepare_pythons() {
	export THAPI_TEST_PYTHONS=${THAPI_TEST_PYTHONS:-/usr/bin/python3} THAPI_TEST_TINYGRAD=$build/pythons/site-packages
	# It is pure Python, so one copy serves all. iprof tells packages by the name of their folder.
	[[ -d $THAPI_TEST_TINYGRAD ]] || step "installing tinygrad with pip into build/pythons" \
		"$build/test-python/bin/python" -m pip install --no-compile --target "$THAPI_TEST_TINYGRAD" tinygrad==0.14.0
	add_python 3.13
}

test_pythons() {
	command -v micromamba >/dev/null || {
		echo "dev: install micromamba, which fetches the other Pythons" >&2
		exit 1
	}
	THAPI_TEST_PYTHONS=${THAPI_TEST_PYTHONS:-/usr/bin/python3}
	add_python 3.10
	add_python 3.12
	install_from_conda_forge "$build/pythons/3.9" python=3.9
	install_from_conda_forge "$build/pythons/3.14" python=3.14
	install_from_conda_forge "$build/pythons/free-threaded" python-freethreading=3.13
	THAPI_TEST_UNREAD_PYTHONS=$(echo "$build"/pythons/{3.9,3.14,free-threaded}/bin/python) run_tests integration_tests/python "$@"
}
