# The installed tree.
load common

@test "the example builds with pkg-config and is scoped, in a tree moved to a path with a space" {
	cp -a "$PREFIX" moved
	flags=$(PKG_CONFIG_PATH=$PWD/moved${LIBDIR#"$PREFIX"}/pkgconfig pkg-config --cflags --libs thapi)
	# shellcheck disable=SC2086 # several flags
	compile -DUSE_THAPI "$SOURCE/examples/saxpy.c" -o saxpy $flags -lOpenCL
	cp -a moved "moved again é"
	"moved again é/bin/iprof" -j --analysis-output tally.json ./saxpy
	check 'commands("saxpy") == 100 and calls("clBuildProgram") == 0'
}

@test "the headers are C89 and C++11" {
	for header in thapi.h thapi_subscriber.h; do
		compile -std=c89 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only -x c "$PREFIX/include/$header"
		g++ -std=c++11 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only -x c++ "$PREFIX/include/$header"
	done
}

@test "the libraries need only the C library, and export only what they must" {
	exports() { nm --dynamic --defined-only --extern-only --format=posix "$1" | cut -d' ' -f1; }
	run -1 grep -vE '\[lib(c|dl|pthread)\.so|\[ld-linux' <(readelf -d "$PRELOAD" "$LIBDIR/libThapi.so" | grep NEEDED)
	[[ $(exports "$LIBDIR/libThapi.so" | xargs) == "thapi_start thapi_stop thapi_toggle_library" ]]
	[[ $(exports "$PRELOAD" | grep -vE '^(cl|cu|ze[st]?)[A-Z]|^thapi_tracer_cudart$' | xargs) == \
		"InitializeInjectionNvtx2 __itt_api_init dlclose dlsym $(echo thapi_tracer_{mark,print,range_{end,pop,push,start},streams,toggle})" ]]
	# All that the loader exports, but for the functions of cl_egl.h.
	[[ -z $(comm -23 <(exports "$($CC -print-file-name=libOpenCL.so)" | grep ^cl | grep -v EGL | cut -d@ -f1 | sort) <(exports "$PRELOAD" | sort)) ]]
}

@test "the preloaded library does nothing outside iprof" {
	diff <("$PROGRAMS/answers" queues) <(LD_PRELOAD=$PRELOAD "$PROGRAMS/answers" queues 2>&1)
	[[ -z $(ls) ]]
}
