# ./dev lint and ./dev format.
# shellcheck disable=SC2154 # variables shared with dev
linters=$build/linters

sources() {
	find backends benchmarks bindings checks examples headers integration_tests unit_tests utils xprof -name "$1" | sort
}

# clang_tidy FLAGS: checks the files that the input names. It prints their names, and the findings as errors.
clang_tidy() {
	# The analyzer's usual limit on paths takes ten minutes of CPU.
	# shellcheck disable=SC2016 # the inner shell's variables
	xargs -P"$(nproc)" -I{} sh -c 'echo "$0"; found=$(clang-tidy --quiet "$0" -- "$@" 2>&1) || ! echo "$found" >&2' {} \
		-Xclang -analyzer-config -Xclang max-nodes=20000 "$@"
}

lint() {
	local c_files headers scripts api_flags
	install_packages "${build_packages[@]}" "${lint_packages[@]}"
	install_wheels "$linters" "${lint_wheels[@]}"
	configure_once
	make_in "$build" generated-headers
	build_variant second generated-headers
	install_itt
	prepare_intel_driver
	mapfile -t c_files < <(sources '*.c')
	mapfile -t headers < <(sources '*.h' && sources '*.cu' && sources '*.[ch]pp')
	read -ra api_flags < <(make -s -C "$build" print-api-flags)
	mapfile -t scripts < <(sources '*.bats' && sources '*.bash')

	echo "dev: layers"
	python3 -B scripts/check_layers.py
	echo "dev: clang-format"
	clang-format --dry-run --Werror "${c_files[@]}" "${headers[@]}"
	echo "dev: shellcheck"
	shellcheck --external-sources dev autogen.sh .ci/run packaging/pack scripts/*.bash \
		integration_tests/{run,count,drivers/xe/prepare} "${scripts[@]}"
	echo "dev: ruff"
	"$linters/bin/ruff" check --quiet
	"$linters/bin/ruff" format --check --quiet
	echo "dev: mypy"
	"$linters/bin/mypy" --no-error-summary
	[[ -d $build/itt ]] || mapfile -t c_files < <(printf '%s\n' "${c_files[@]}" | grep -v /itt.c)
	[[ -e $THAPI_TEST_INTEL/run ]] || mapfile -t c_files < <(printf '%s\n' "${c_files[@]}" | grep -v -e /xe/ -e /intel/)
	printf '%s\n' "${c_files[@]}" | step "clang-tidy, on ${#c_files[@]} files" clang_tidy \
		-std=gnu11 -Wall -Wextra -Wshadow -D_GNU_SOURCE -DLIBRARIES_FROM_BINDIR='""' -DSCHEMAS_FROM_BINDIR='""' -DSOURCE_DIRECTORY='""' \
		-I. -Iheaders -I"$build" -I"$build/second" -isystem "$build/itt/include" -isystem "$THAPI_TEST_INTEL/include" \
		-isystem "$(pkg-config --variable=includedir mpich)" "${api_flags[@]}"
}

format() {
	install_packages python3-venv "${lint_packages[@]}"
	install_wheels "$linters" "${lint_wheels[@]}"
	{ sources '*.[ch]' && sources '*.cu' && sources '*.[ch]pp'; } | xargs clang-format -i
	"$linters/bin/ruff" format --quiet
}
