# The ways to the CUDA driver, and real clients of it, on the test driver.
# shellcheck disable=SC2016,SC2154 # awk's variables; bats' run sets stderr
load ../helpers/common
load ../helpers/cuda

CLIENTS=$TESTS/cuda

# link_runtime static|shared OUTPUT [FLAGS]
link_runtime() {
	local library
	library=$(toolkit_library "$([[ $1 == static ]] && echo libcudart_static.a || echo 'libcudart.so.1?')")
	[[ -n $library ]] || skip "the toolkit has no $1 runtime"
	compile "$CLIENTS/runtime.c" -o "${@:2}" "$library" -Wl,-rpath,"${library%/*}" -ldl -lrt -pthread
}

need_cudart() {
	[[ -e $LIBDIR/thapi/libThapiBackend_cudart.so ]] || skip "built without the runtime's headers"
}

# Looks up each "name version flags" of the file, calls it, and adds the name of the wrapper, or -.
wrappers_for() {
	iprof -t --analysis-output listing "$PROGRAMS/cuda/look_ups" replay <"$1" 2>/dev/null
	# A look-up has a symbol, and a replayed call of cuGetProcAddress has none.
	paste -d' ' "$1" <(awk '/symbol_val/ { if (n++ > 1) print found; found = "-"; next }
		match($0, /cuda:[A-Za-z0-9_]+_entry/) { found = substr($0, RSTART + 5, RLENGTH - 11) }
		END { print found }' listing)
}

@test "the wrappers are the exports of the toolkit's stub library" {
	stub=$(toolkit_library libcuda.so)
	[[ -n $stub ]] || skip "the toolkit has no stub library"
	functions() { nm --dynamic --defined-only --format=posix "$1" | cut -d' ' -f1 | grep '^cu[A-Z]' | sort; }
	(($(functions "$stub" | wc -l) > 500))
	# Their headers need OpenGL's, EGL's and VDPAU's.
	diff <(functions "$stub" | grep -vE 'GL|Egl|VDPAU') <(functions "$LIBDIR/thapi/libThapiBackend_cuda.so")
}

@test "both specs explain all of the headers" {
	need_cudart
	for api in cuda cudart; do
		# shellcheck disable=SC2086 # several flags
		PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$SOURCE/generators "$PYTHON" -m thapi_gen --output generated \
			backend --strict --root "$SOURCE" "$SOURCE/backends/$api/spec.yaml" $API_FLAGS $PARSER_FLAGS
	done
}

@test "dlsym and cuGetProcAddress, by soname, by path and in a renamed copy, closed and opened again" {
	cp lib/libcuda.so.1 libcuda-1a2b3c.so.1
	for library in libcuda.so.1 libcuda.so "$PWD/libcuda-1a2b3c.so.1"; do
		scenario cuda/look_ups opened "$library"
	done
}

@test "a driver that is newer than the headers: other revisions pass through, and are counted" {
	scenario cuda/look_ups newer-driver
}

@test "the real runtime, static and shared, reaches the wrappers and behaves as untraced" {
	for kind in static shared; do
		link_runtime "$kind" program
		same_as_untraced ./program
		check 'calls("cuGetProcAddress_v2") > 350 and calls("cuInit") == 1 and calls("cuGetExportTable") > 0'
		check '.host."2" == null and .run.notes == []'
	done
}

# bats test_tags=unsanitized
@test "each look-up of the real runtime gets the wrapper of the revision that it asked for" {
	for kind in static shared; do
		link_runtime "$kind" program
		TEST_CUDA_LOOK_UPS=look-ups ./program
	done
	sort -u look-ups >asked
	wrappers_for asked >answers
	(($(grep -vc ' -$' answers) > 350))
	# The others are not in the headers at all.
	run -1 grep -wFf <(sed -n 's/ .* -$//p' answers) <(compile -E "$SOURCE/headers/cuda_api.h")
	# The compiler confirms that each wrapper has the type that NVIDIA gives to that name and version.
	awk 'BEGIN { print "#include \"generated/cuda_functions.h\"" }
		$4 != "-" { variant = match($4, /_pt(sz|ds)$/) ? substr($4, RSTART) : ""
			printf "_Static_assert(__builtin_types_compatible_p(PFN_%s_v%s%s, __typeof__(&%s)), \"%s\");\n", $1, $2, variant, $4, $4
			if ($4 !~ "^" $1 "(_|$)" || ($3 == 2) != (variant != "")) print "#error " $0 }' answers >types.c
	compile -I"$THAPI_BUILD" -fsyntax-only types.c
}

@test "at the headers' own version a look-up gets what the name means in a program" {
	version=$(compile -E -P - <<<$'#include <cuda.h>\nCUDA_VERSION' | tail -1)
	jq -r '.events[].name | capture(":(?<name>[A-Za-z0-9]+)_").name' "$PREFIX/share/thapi/cuda_schema.json" | sort -u >names
	for flags in 1 2; do
		sed "s/$/ $version $flags/" names >asked
		wrappers_for asked | cut -d' ' -f4 >answers
		{ echo '#include <cuda.h>' && cat names; } |
			compile -E -P "-$([[ $flags == 2 ]] && echo D || echo U)CUDA_API_PER_THREAD_DEFAULT_STREAM" - |
			tail -"$(wc -l <names)" | paste -d' ' - answers names >pairs
		# It may be a later revision, which programs get only by its own name.
		run -0 awk '$1 ~ "^" $3 "_v" && $2 < $1 && $3 != "cuGetProcAddress"' pairs
		[[ -z $output ]]
		(($(awk '$1 ~ "^" $3 "_v" && $2 != $1' pairs | wc -l) <= 4))
		(($(awk '$1 == $2 && $1 != $3' pairs | wc -l) > 60))
	done
}

# bats test_tags=unsanitized
@test "a program from nvcc" {
	need_cudart
	need_command nvcc
	echo '__global__ void k() {} int main() { k<<<2, 3>>>(); return !cudaGetLastError(); }' >program.cu
	nvcc program.cu -o static
	profile ./static
	check 'calls("cuInit") == 1'
	[[ $(realpath "$(command -v nvcc)") == "$(realpath "$CUDA_DIRECTORY")"/* ]] || return 0
	nvcc -cudart shared program.cu -o shared -Xlinker -rpath="$(dirname "$(toolkit_library 'libcudart.so.1?')")"
	profile -b cuda,cudart ./shared
	check '.host."2".data | (.__cudaLaunchKernel // .cudaLaunchKernel).call == 1'
}

@test "-b cuda,cudart shows the shared runtime as a layer above" {
	need_cudart
	link_runtime shared program
	profile -b cuda,cudart ./program
	diff <(./program) <(echo "$output")
	check '.host."2".data | .cudaGetDeviceCount.call == 1 and .Total.call == 7'
	check 'calls("cuInit") == 1'
	run -0 iprof -r
	[[ $output == *BACKEND_CUDART*BACKEND_CUDA\ * ]]
	run -0 iprof -b cuda,cudart -t ./program
	[[ $output == *cudart:cudaGetDeviceCount_entry*cuda:cuInit_entry*cudart:cudaGetDeviceCount_exit* ]]
	contains "$output" "gridDim: {x: 1, y: 2, z: 3}, blockDim: {x: 4, y: 5, z: 6}, args: 0x0, sharedMem: 7"
	contains "$output" "result: {x: 1, y: 2, z: 3, w: 4, f: cudaChannelFormatKindFloat}"
	profile -b cudart --start-paused ./program
	check '.host."2".data | keys == ["Total", "cudaLaunchKernel", "cudaProfilerStop"]'
}

@test "the runtime's layer in a plugin, as in Python" {
	need_cudart
	link_runtime shared plugin.so -shared -fPIC
	profile -b cudart "$PYTHON" -c 'import ctypes; p = ctypes.CDLL("./plugin.so"); p.main(); p.cudaGetLastError()'
	check '.host."2".data | .Total.call == 8 and .cudaGetLastError.call == 1'
}

@test "libThapiExports_cudart.so, preloaded by hand on either side of the core, adds the layer to the default backends" {
	need_cudart
	link_runtime shared program
	exports=$LIBDIR/thapi/libThapiExports_cudart.so
	for libraries in "$PRELOAD:$exports" "$exports:$PRELOAD"; do
		profile -b cuda,cudart env LD_PRELOAD="$libraries" ./program
		check '.host."2".data.Total.call == 7 and calls("cuInit") == 1'
	done
}

@test "the layer steps aside for a runtime of another major version, and says so" {
	need_cudart
	echo 'libcudart.so.11.0 { global: cuda*; };' >versions
	compile -DLIBRARY -shared -fPIC "$CLIENTS/other_runtime.c" -o lib/libcudart.so.11.0 -Wl,--version-script=versions
	compile "$CLIENTS/other_runtime.c" -o versioned -Llib -l:libcudart.so.11.0 -ldl
	# Linked against a library without versions, as some wheels are.
	compile -DLIBRARY -shared -fPIC "$CLIENTS/other_runtime.c" -o libcudart.so.11.0
	compile "$CLIENTS/other_runtime.c" -o unversioned -L. -l:libcudart.so.11.0 -ldl
	for program in ./versioned ./unversioned; do
		profile -b cuda,cudart "$program"
		diff <("$program") <(echo "$output")
		check '.host == null'
		contains "$stderr" "calls to libcudart.so.11.0 are not traced, since the cudart backend was built for libcudart.so.1"
	done
}

# bats test_tags=unsanitized
@test "an OpenMP offload program, through libomptarget" {
	[[ -x $CUDA_DIRECTORY/bin/ptxas ]] || skip "the toolkit has no compiler"
	[[ -e /usr/lib/llvm-14/lib/libomptarget.rtl.cuda.so ]] && command -v clang-14 >/dev/null ||
		skip "clang-14 and libomp-14-dev are not installed"
	clang-14 -O1 -fopenmp -fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_80 --cuda-path="$CUDA_DIRECTORY" \
		-Wno-unknown-cuda-version "$CLIENTS/offload.c" -o offload -Wl,-rpath,/usr/lib/llvm-14/lib
	OMP_TARGET_OFFLOAD=mandatory LD_LIBRARY_PATH+=:/usr/lib/llvm-14/lib same_as_untraced ./offload
	check '[.device.data | to_entries[] | select(.key | test("^__omp_offloading_.*_main_l")).value | [.call, .time]] == [[3, 3000]]'
	check 'traffic("Total")[2] == {other: 0, h2d: 12000, d2h: 12000, d2d: 0} and .run.untimed_commands == 0'
}
