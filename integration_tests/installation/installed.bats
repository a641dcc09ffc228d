# The installed tree.
# bats file_tags=unsanitized
load ../helpers/common
load ../helpers/work

@test "the example builds with pkg-config and is scoped, in a tree moved to a path with a space" {
	cp -a "$PREFIX" moved
	flags=$(PKG_CONFIG_PATH=$PWD/moved${LIBDIR#"$PREFIX"}/pkgconfig pkg-config --cflags --libs thapi)
	# shellcheck disable=SC2086 # several flags
	compile -DUSE_THAPI "$SOURCE/examples/saxpy.c" -o saxpy $flags -lOpenCL
	cp -a moved "moved again é"
	"moved again é/bin/iprof" -j --analysis-output tally.json ./saxpy
	check 'commands("saxpy") == 100 and calls("clBuildProgram") == 0'
}

@test "pkg-config gives the prefix and the commands of a moved tree, and those use each other" {
	cp -a "$PREFIX" moved
	export PKG_CONFIG_PATH=$PWD/moved${LIBDIR#"$PREFIX"}/pkgconfig
	[[ $(pkg-config --variable=prefix thapi) -ef moved ]]
	ln -s "$(pkg-config --variable=bindir thapi)/babeltrace_thapi" link
	run -0 ./link tally --debug "$TESTS/frozen/format-1/run"
	contains "$output" "THAPI: $(realpath moved)/bin/iprof --replay"
}

@test "the headers are C89 and C++11" {
	for header in thapi.h thapi_subscriber.h; do
		compile -std=c89 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only -x c "$PREFIX/include/$header"
		g++ -std=c++11 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only -x c++ "$PREFIX/include/$header"
	done
}

@test "the libraries need only the C library, and export only what they must" {
	exports() { nm --dynamic --defined-only --extern-only --format=posix "$1" | cut -d' ' -f1; }
	run -1 grep -vE '\[lib(c|dl|pthread)\.so|\[ld-linux|\[libThapiPreload' <(readelf -d "$PRELOAD" "$LIBDIR"/thapi/libThapiBackend*.so "$LIBDIR/libThapi.so" | grep NEEDED)
	for library in "$LIBDIR"/libThapi.so "$LIBDIR"/thapi/libThapi{Preload,Backend*,Demangle,Unwind}.so; do
		[[ -e $library ]] || continue
		diff <(sed -n "s/^${library##*/} //p" "$TESTS/installation/exports.txt") \
			<(exports "$library" | grep -vE '^(cl|cu|ze[st]?|abacus|P?MPI_)[A-Z]|^thapi_(core|backend)_|@libcudart|^libcudart|^kokkosp_|^THAPI_EMPTY' | sort)
	done
	# All that the loader exports, but for the functions of cl_egl.h.
	[[ -z $(comm -23 <(exports "$($CC -print-file-name=libOpenCL.so)" | grep ^cl | grep -v EGL | cut -d@ -f1 | sort) <(exports "$LIBDIR/thapi/libThapiBackend_opencl.so" | sort)) ]]
}

@test "the preloaded library does nothing outside iprof" {
	diff <("$PROGRAMS/opencl/answers" queues) <(LD_PRELOAD=$PRELOAD "$PROGRAMS/opencl/answers" queues 2>&1)
	[[ -z $(ls) ]]
}

@test "iprof loads only the backends that the run uses, also inside another run" {
	loaded() { "$@" grep -o 'libThapiBackend.*' /proc/self/maps | grep ^libThapi | sort -u | xargs; }
	[[ $(loaded iprof -b cl) == libThapiBackend_opencl.so ]]
	[[ $(loaded iprof iprof -b itt,nvtx) == libThapiBackend_nvtx.so ]]
	# These two are opened by their APIs, in a program that uses them.
	[[ $(loaded iprof -b itt,omp,nvtx) == libThapiBackend_ompt.so ]]
}

@test "the core alone, preloaded by hand, brings the default backends" {
	compile "$SOURCE/examples/saxpy.c" -o saxpy -lOpenCL
	profile env LD_PRELOAD="$PRELOAD" ./saxpy
	check 'commands("saxpy") > 0 and calls("clBuildProgram") == 1'
}

@test "without LTTng, a run that it recorded gives its tally, and asking for its events is a usage error" {
	cp -a "$PREFIX" moved
	rm -f "moved${LIBDIR#"$PREFIX"}/thapi/iprof_lttng.so"
	frozen=$TESTS/frozen/format-1-lttng
	diff "$frozen/tally.txt" <(moved/bin/iprof -r "$frozen/run")
	run -2 moved/bin/iprof -r "$frozen/run" -t
	[[ $output == "THAPI: this iprof was built without LTTng" ]]
}

@test "CMake finds the package, in a moved tree" {
	need_command cmake
	cp -a "$PREFIX" moved
	cat >CMakeLists.txt <<-EOF
		cmake_minimum_required(VERSION 3.13)
		project(saxpy C)
		find_package(thapi 0.1 REQUIRED)
		add_executable(saxpy $SOURCE/examples/saxpy.c)
		target_compile_definitions(saxpy PRIVATE USE_THAPI)
		target_link_libraries(saxpy thapi::thapi OpenCL)
	EOF
	CC=$CC cmake -B built -DCMAKE_PREFIX_PATH="$PWD/moved" .
	cmake --build built
	profile built/saxpy
	check 'commands("saxpy") == 100 and calls("clBuildProgram") == 0'
}

@test "the manual pages and the docs have every option and function" {
	need_command man
	for page in iprof babeltrace_thapi thapi thapi_subscriber; do
		MANWIDTH=2000 man --warnings -M "$PREFIX/share/man" "$page" >"$page.txt" 2>warnings
		[[ ! -s warnings ]]
	done
	man -M "$PREFIX/share/man" -w thapi_start
	for option in $(iprof --help | grep -oP '^ +(-., )?\K--[a-z-]+'); do
		contains "$(cat iprof.txt)" "$option"
		contains "$(sed 's/--\[no-\]\([a-z]*\)/--\1 --no-\1/' "$PREFIX/share/doc/thapi/iprof.md")" "$option"
	done
	for page in thapi thapi_subscriber; do
		while read -r function; do
			contains "$(cat "$page.txt")" "$function"
		done < <(grep -oP '^\S.*\b\Kthapi_\w+[a-z](?=\()' "$PREFIX/include/$page.h" | grep -v thapi_callback)
	done
}

@test "bash completes options, their values and the command" {
	completes() {
		COMP_WORDS=(iprof "${@:2}") COMP_CWORD=$(($# - 1))
		_iprof || true
		[[ ${COMPREPLY[*]} == "$1" ]] || contains "${COMPREPLY[*]}" "only $1"
	}
	# shellcheck source=/dev/null
	source "$PREFIX/share/bash-completion/completions/iprof"
	mkdir some-run
	completes "--kernels --kernel-verbose" -j --kern
	completes minimal -m mi
	completes cupti --cuda-timing = cu
	completes cl,ze -e -b cl,z
	completes --json -l out.pftrace --debug 1 --js
	completes 1,ze -b cl : 1,z
	completes some-run -r so
	completes "start stop" --control 12 st
	completes --ring-size --trace-output some-run --ri
	PATH=$PREFIX/bin completes iprof -j -- ipr
	PATH=$PREFIX/bin completes iprof -m full ipr
}
