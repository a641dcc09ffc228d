# For the tests of Python's frames.

# on_each_python COMMAND: runs it with $python set to each of THAPI_TEST_PYTHONS, in a directory of its own.
on_each_python() {
	local python
	for python in ${THAPI_TEST_PYTHONS:-/usr/bin/python3}; do
		echo "on $python"
		cd "$(mktemp -d "$BATS_TEST_TMPDIR/python.XXX")" || return
		export THAPI_HOME=$PWD
		"$@"
	done
}
