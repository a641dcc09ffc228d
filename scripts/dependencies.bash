# What ./dev installs: the system's packages, and under build/ whatever the system lacks.
# shellcheck disable=SC2034,SC2154 # variables shared with dev

# What a build for OpenCL alone needs.
base_packages=(autoconf automake gcc libc6-dev make pkg-config libjansson-dev libiberty-dev
	python3 python3-clang python3-jinja2 python3-yaml opencl-c-headers)
build_packages=("${base_packages[@]}" libze-dev libmpich-dev python3-venv libunwind-dev libdw-dev
	liblttng-ust-dev liblttng-ctl-dev libbabeltrace2-dev lttng-tools libcmocka-dev libsqlite3-dev libxxhash-dev)
run_packages=(ocl-icd-opencl-dev pocl-opencl-icd)
mpi_packages=(openmpi-bin libopenmpi-dev mpich libmpich-dev)
test_packages=(bats jq clinfo clpeak python3-pyopencl procps babeltrace2 systemtap-sdt-dev gdb g++ gfortran clang
	cmake man-db locales patchelf valgrind libtbb-dev libjemalloc-dev scalapack-mpi-test sqlite3 python3-pandas)
# Installed where the distribution has them; without one its tests skip.
optional_packages=(libtrilinos-kokkos-dev oclgrind clang-14 libomp-14-dev linux-perf chromium)
# Unpacked and not installed, since libomp-19-dev conflicts with libomp-14-dev. clang brings what else they need.
openmp_packages=(clang-19 clang-tools-19 libclang-cpp19 libclang-common-19-dev libllvm19 libomp-19-dev libomp5-19)
intel_packages=(libze-intel-gpu1 intel-opencl-icd intel-ocloc libze-dev linux-libc-dev)
lint_packages=(systemtap-sdt-dev libmpich-dev clang-format clang-tidy shellcheck)
# Debian 12 has no ruff, and pinned versions give everybody the same findings.
lint_wheels=(ruff==0.17.8 mypy==2.5.0 types-PyYAML)
# Perfetto's own protos, for decoding timelines; and mpi4py, whose wheel finds its MPI at run time.
test_wheels=(perfetto protobuf mpi4py)

# NVIDIA's own, for a machine without a toolkit. They unpack into one tree that is laid out like one.
cuda_wheels=(nvidia-cuda-{runtime==13.0.96,crt==13.0.88,profiler-api==13.0.85,cupti==13.0.85} nvidia-nvtx==13.0.85)

# Only package lists that have PoCL are proof that they lack something else.
is_unobtainable() {
	[[ " ${optional_packages[*]} " == *" $1 "* ]] &&
		apt-cache show pocl-opencl-icd &>/dev/null && ! apt-cache show "$1" &>/dev/null
}

install_packages() {
	local missing=() as_root=() package
	if ! command -v dpkg-query >/dev/null; then
		echo "dev: this is not Debian or Ubuntu; assuming that you have the likes of: $*" >&2
		return
	fi
	for package; do
		[[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
			is_unobtainable "$package" || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	if ((EUID)); then
		command -v sudo >/dev/null || {
			echo "dev: there is no sudo; ask for these packages to be installed: ${missing[*]}" >&2
			exit 1
		}
		as_root=(sudo)
		# Asks for the password here, where no progress line overwrites the question.
		sudo -p "dev: to install ${missing[*]}, the password of %p: " true
	fi
	step "updating the package lists" "${as_root[@]}" apt-get update
	step "installing with apt-get: ${missing[*]}" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install --yes --no-install-recommends "${missing[@]}"
}

# install_wheels ENVIRONMENT WHEELS
install_wheels() {
	[[ $(cat "$1/wheels" 2>/dev/null) == "${*:2}" ]] && return
	/usr/bin/python3 -m venv --clear --system-site-packages "$1"
	step "installing with pip into ${1#"$root"/}: ${*:2}" "$1/bin/pip" install "${@:2}" || return
	echo "${*:2}" >"$1/wheels"
}

# install_from_conda_forge DIRECTORY PACKAGES: does nothing without micromamba.
install_from_conda_forge() {
	[[ ! -d $1/conda-meta ]] && command -v micromamba >/dev/null || return 0
	step "installing with micromamba into ${1#"$root"/}: ${*:2}" \
		micromamba create --yes --prefix "$1" --channel conda-forge "${@:2}"
}

# unpack_from_debian SUITE DIRECTORY PACKAGES: with what they depend on, and without installing. It fails where
# that suite can't be had. DIRECTORY/versions lists the packages.
unpack_from_debian() {
	local apt=$2.apt mirror options package
	[[ ! -e $2/versions ]] || return 0
	# shellcheck disable=SC2016 # apt's own field
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' 2>/dev/null | head -1)
	[[ -n $mirror ]] || return
	rm -rf "$apt" "$2"
	mkdir -p "$apt"/{lists,archives}/partial "$2"
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$apt/sources.list"
	options=(--yes -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$apt/lists"
		-o Dir::State::Status=/dev/null -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)")
	step "fetching the package lists of Debian $1" apt-get "${options[@]}" update || return
	step "unpacking from Debian $1 into ${2#"$root"/}: ${*:3}" \
		apt-get "${options[@]}" --no-install-recommends --download-only install "${@:3}" || return
	for package in "$apt"/archives/*.deb; do
		dpkg-deb -x "$package" "$2" && dpkg-deb --show "$package" || return
	done >"$apt/versions"
	mv "$apt/versions" "$2"
	rm -r "$apt"
}

has_cuda_toolkit() {
	local nvcc
	nvcc=$(realpath -q "$(command -v nvcc)") || true
	[[ -f ${nvcc%/bin/nvcc}/include/cuda.h || -f ${CUDA_HOME-}/include/cuda.h || -f /usr/local/cuda/include/cuda.h ]]
}

# Current programs use Level Zero 1.17; Debian 12 has 1.4, and Debian 13 has 1.12.
unpack_newer_level_zero() {
	local header=/usr/include/level_zero/ze_api.h
	! grep -qs ZE_API_VERSION_1_17 "$header" || return
	unpack_from_debian sid "$build/level-zero" libze-dev ||
		{ ! grep -qs ZE_API_VERSION_1_12 "$header" && unpack_from_debian trixie "$build/level-zero" libze-dev; }
}

# Intel's real driver, to run on a stand-in for the GPU. Without it the tests that need it skip.
prepare_intel_driver() {
	export THAPI_TEST_INTEL=$build/intel-driver
	if [[ $(uname -m) == x86_64 ]] && unpack_from_debian sid "$THAPI_TEST_INTEL" "${intel_packages[@]}"; then
		step "preparing Intel's driver" integration_tests/drivers/xe/prepare "$THAPI_TEST_INTEL"
	else
		echo "dev: Intel's driver cannot be had from Debian unstable here"
	fi
}

# LLVM 19's OpenMP, which reports target regions and offloads to the host. Without it its tests skip.
prepare_openmp() {
	local package
	export THAPI_TEST_OPENMP=$build/openmp
	[[ ! -d $THAPI_TEST_OPENMP ]] && apt-cache show "${openmp_packages[0]}" &>/dev/null || return 0
	rm -rf "$THAPI_TEST_OPENMP.new" && mkdir -p "$THAPI_TEST_OPENMP.new"
	step "unpacking into ${THAPI_TEST_OPENMP#"$root"/}: ${openmp_packages[*]}" \
		env -C "$THAPI_TEST_OPENMP.new" apt-get -o APT::Sandbox::User="$(id -un)" download "${openmp_packages[@]}"
	for package in "$THAPI_TEST_OPENMP.new"/*.deb; do
		dpkg-deb -x "$package" "$THAPI_TEST_OPENMP.new"
		rm "$package"
	done
	mv "$THAPI_TEST_OPENMP.new" "$THAPI_TEST_OPENMP"
}

# jq 1.6 takes more than ten times as long to start as later ones, and the tests start it thousands of times.
prefer_newer_jq() {
	[[ $(jq --version) == jq-1.6* ]] || return 0
	install_from_conda_forge "$build/jq" jq=1.8
	PATH=$build/jq/bin:$PATH
}

# A real program with Kokkos 5.1 inside. Its extension module needs none of the packages that it asks for.
install_kokkos_wheel() {
	export THAPI_TEST_KOKKOS=$build/kokkos
	install_wheels "$THAPI_TEST_KOKKOS" --no-deps pennylane-lightning-kokkos==0.45.0 ||
		echo "dev: there is no wheel with Kokkos 5.1 for this machine"
}

install_itt() {
	install_from_conda_forge "$build/itt" --no-deps ittapi=3.26.7 ittapi-static=3.26.7
}
