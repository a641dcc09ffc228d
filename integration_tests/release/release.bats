# Ways to build and install the last commit. Each starts from nothing, so ./dev test leaves them to ./dev test-release.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # inner shells' variables; and those set by bats' run
bats_require_minimum_version 1.5.0

SOURCE=$(realpath "$BATS_TEST_DIRNAME/../..")
ONLY_OPENCL=(--without-cuda --without-level-zero --without-lttng)
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
MAKEFLAGS="-s -j$(nproc)"
export MAKEFLAGS

# Not bats' own directory, which other users cannot enter.
setup() {
	place=$(mktemp -d)
	chmod 755 "$place"
	cd "$place" || return
	export THAPI_HOME=$place
	git clone -q "file://$SOURCE" source
}

teardown() {
	cd / && chmod -R u+w "$place" && rm -rf "$place"
}

as_ordinary_user() {
	if ((EUID)); then
		HOME=$place "$@"
	else
		chown -R nobody "$place"
		HOME=$place setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
	fi
}

profiles_clpeak() {
	as_ordinary_user "$1/bin/iprof" -j --analysis-output tally.json clpeak --kernel-latency
	jq -e '.run.complete and .device.data.Total.call > 1000' tally.json
}

# installs SOURCE OPTIONS
installs() {
	as_ordinary_user sh -ec 'mkdir built && cd built && "$0/configure" --prefix="$HOME/prefix" "$@" && make install' "$@"
	rm -rf "$1" built
	profiles_clpeak prefix
	mv prefix moved
	profiles_clpeak moved
}

make_tarball() {
	(cd source && ./autogen.sh && mkdir build && cd build && ../configure "${ONLY_OPENCL[@]}" && make "$1")
}

debian_mirror() {
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -1
}

@test "make distcheck" {
	make_tarball distcheck
}

@test "from the tarball, as an ordinary user, it profiles clpeak, also once it is moved" {
	make_tarball dist
	tar -xzf source/build/thapi-*.tar.gz
	rm -rf source
	installs "$PWD"/thapi-*/ "${ONLY_OPENCL[@]}"
}

@test "likewise from a clone, with clang and every backend" {
	(cd source && ./autogen.sh)
	installs "$PWD/source" CC=clang CFLAGS=-O1 --enable-strict
}

@test "with any backend left out, and the generator's modules from wheels" {
	(cd source && ./autogen.sh)
	/usr/bin/python3 -m venv generator
	generator/bin/pip install --quiet libclang jinja2 pyyaml
	for left_out in opencl level-zero cuda; do
		mkdir "$left_out"
		(cd "$left_out" && ../source/configure PYTHON="$place/generator/bin/python" CFLAGS=-O0 --enable-strict --prefix="$PWD/prefix" "--without-$left_out" \
			--without-lttng --without-stacks && make install)
		run -0 "$left_out/prefix/bin/iprof" --help
		name=${left_out/opencl/cl}
		[[ $output == *"Backends of this build: "* && " ${output##*build: }" != *" ${name/level-zero/ze},"* ]]
		"$left_out/prefix/bin/iprof" -t clinfo -l
	done
}

@test "from conda-forge, with no root and no system package" {
	command -v micromamba || skip "micromamba is not installed"
	micromamba create --quiet --yes --prefix "$PWD/environment" --file source/packaging/environment.yml
	as_ordinary_user env -i HOME="$PWD" MAKEFLAGS="$MAKEFLAGS" PATH=/usr/bin:/bin "$(command -v micromamba)" run --prefix "$PWD/environment" sh -ec \
		'cd source && ./autogen.sh && mkdir build && cd build && ../configure --prefix="$HOME/prefix" --without-cuda && make install'
	# No header came from the system.
	run -1 grep -rl --include='*.Po' ' /usr/' source/build
	profiles_clpeak prefix
	as_ordinary_user prefix/bin/iprof --call-stacks -j --analysis-output tally.json clpeak --kernel-latency
	jq -e '.callers.device[][0].stack | length > 1' tally.json
	prefix/bin/iprof -r "$SOURCE/integration_tests/fuzz/job/ranks/0" | grep -F 'saxpy(float*, int)'
}

unpack_for_aarch64() {
	local apt=$PWD/apt options package
	mkdir -p "$apt/lists/partial"
	options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$apt/lists"
		-o Dir::State::Status=/dev/null -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)")
	apt-get "${options[@]}" update
	(cd "$apt" && apt-get "${options[@]}" download "$@")
	for package in "$apt"/*.deb; do
		dpkg-deb -x "$package" root
	done
}

@test "cross-compiled for aarch64, the dlsym hook and the cycle counter work under qemu-user" {
	unpack_for_aarch64 libjansson4 libjansson-dev libiberty-dev ocl-icd-libopencl1 ocl-icd-opencl-dev opencl-c-headers
	libraries=$PWD/root/usr/lib/aarch64-linux-gnu stubs=integration_tests/generator/stubs
	(cd source && ./autogen.sh && mkdir build && cd build &&
		../configure --host=aarch64-linux-gnu --prefix="$place/prefix" --enable-strict "${ONLY_OPENCL[@]}" --without-stacks --without-sqlite \
			CPPFLAGS="-isystem $place/root/usr/include" LDFLAGS="-L$libraries" JANSSON_CFLAGS=' ' JANSSON_LIBS=-ljansson &&
		make install && make integration_tests/drivers/opencl.so)
	aarch64-linux-gnu-gcc -O2 -D_GNU_SOURCE -Isource -Iprefix/include source/integration_tests/release/on_aarch64.c -o program -ldl
	# qemu looks for each file under its prefix first.
	cp -r /usr/aarch64-linux-gnu/lib root/
	cp -a "$libraries"/*.so.* root/lib/
	install -D /dev/stdin root/sys/devices/system/clocksource/clocksource0/current_clocksource <<<arch_sys_counter
	export QEMU_LD_PREFIX=$PWD/root OCL_ICD_VENDORS=$PWD/source/build/integration_tests/drivers/opencl.so
	for command in "backend --sdt --root source source/$stubs/spec.yaml" "list source/$stubs/manifest.yaml"; do
		# shellcheck disable=SC2086 # several words
		PYTHONPATH=source/generators "$(sed -n 's/^PYTHON = //p' source/build/Makefile)" -m thapi_gen --output generated $command
	done
	aarch64-linux-gnu-gcc -O2 -I. -Isource "source/$stubs/program.c" generated/shapes_stubs.S -o stubs
	qemu-aarch64 ./stubs
	qemu-aarch64 prefix/bin/iprof -j --metadata --analysis-output tally.json qemu-aarch64 ./program >slept
	cat tally.json slept
	jq -e '.metadata.clock == "cycles" and .host."1".data.clGetPlatformIDs.call == 1000' tally.json
	jq -e --argjson slept "$(<slept)" '.ranges.data.sleep.time / $slept | . > 0.98 and . < 1.02' tally.json
}

@test "both commands of the README work in a fresh Debian" {
	((EUID == 0)) || skip "debootstrap needs root"
	debootstrap --variant=minbase bookworm root "$(debian_mirror)"
	# However this machine reaches its packages.
	for file in /etc/apt/{apt.conf.d,auth.conf.d} /etc/{hosts,resolv.conf,pip.conf} /usr/local/share/ca-certificates /etc/ssl/certs; do
		[[ ! -e $file ]] || cp -rL --parents "$file" root
	done
	mv source root/
	unshare --mount --pid --fork sh -ec 'mount -t proc proc root/proc && mount --rbind /dev root/dev && mount --rbind /sys root/sys &&
		exec env -u CUDA_HOME -u THAPI_HOME -u MAKEFLAGS -u TMPDIR PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
			chroot root sh -ec "cd /source && ./dev demo && ./dev test"' | tee log
	grep -E '^ +saxpy \|' log
}
