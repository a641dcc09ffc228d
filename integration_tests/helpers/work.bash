# For what must hold on every backend and transport. $WORK is the program of work/ for the backend in $backend.
# shellcheck disable=SC2034 # for the test files
WORK=$PROGRAMS/work/cl
SAXPY='saxpy(float*, int)'
SCALE='void ns::scale<int, float>(int, float)'

on_each_backend() {
	local backend WORK
	for backend in cl cuda ze; do
		WORK=$PROGRAMS/work/$backend
		[[ -x $WORK ]] || continue
		echo "on $backend"
		LD_LIBRARY_PATH=$DRIVERS/cuda${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
			ZE_ENABLE_ALT_DRIVERS=$DRIVERS/ze/driver.so ZE_ENABLE_VALIDATION_LAYER=1 "$@"
	done
}

# The command finds it in $transport, and starts with no kept run.
on_each_transport() {
	local transport
	for transport in ctf lttng; do
		[[ $transport == ctf ]] || use_lttng || continue
		echo "through $transport"
		rm -rf thapi-traces
		"$@"
	done
}

# build COMPILER ARGUMENTS: against the installed headers, with no warning allowed.
build() {
	"$1" -O2 -Wall -Wextra -Wshadow -Werror -pthread -D_GNU_SOURCE -I"$PREFIX/include" -I"$SOURCE" "${@:2}"
}

# Likewise with the compiler of the build, which may carry a sanitizer.
build_c() {
	local words
	read -ra words <<<"$CC"
	build "${words[@]}" "$@"
}

# build_with_work OUTPUT ARGUMENTS: with the side of work.h for $backend, or else for OpenCL.
build_with_work() {
	local side=opencl libraries=(-lOpenCL) object=$SHARED/work-${backend:-cl}.o
	case ${backend:-cl} in
	cuda) side=cuda libraries=("$DRIVERS/cuda/libcuda.so.1") ;;
	ze) side=ze libraries=(-lze_loader) ;;
	esac
	[[ -z ${WORK_NAMES-} ]] || object=$PWD/named-${backend:-cl}.o
	# shellcheck disable=SC2086 # several flags
	once "$object" build_c -fPIC $API_FLAGS ${WORK_NAMES:+-include "$WORK_NAMES"} -c "$TESTS/work/$side.c" -o "$object"
	if [[ -n ${COMPILER-} ]]; then
		build "$COMPILER" "${@:2}" "$object" -o "$1" "${libraries[@]}" -ldl
	else
		build_c "${@:2}" "$object" -o "$1" "${libraries[@]}" -ldl
	fi
}

need_namespaces() {
	unshare --map-root-user --uts --mount true || skip "this kernel gives the user no namespaces"
}

# has_note PART
has_note() {
	jq -e --arg part "$1" '.run.notes | any(contains($part))' tally.json >/dev/null || contains "$(jq .run.notes tally.json)" "$1"
}
