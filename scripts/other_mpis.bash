# ./dev test-mpis: MPIs other than Debian's, under build/mpis.
# shellcheck disable=SC2154 # variables shared with dev
mpis=$build/mpis

# name_mpi NAME DIRECTORY MPICC [MPIFORT]: makes the commands that the tests call, such as mpicc.NAME.
name_mpi() {
	local tool settings=(PATH="$2/bin:\$PATH" {OMPI,MPICH,I_MPI}_CC=gcc)
	local -A commands=([mpicc]=$3 [mpifort]=${4-} [mpirun]=mpirun)
	[[ $1 != intel ]] || settings+=(I_MPI_ROOT="$2" I_MPI_FABRICS="\${I_MPI_FABRICS-shm}" FI_PROVIDER_PATH="$2/lib" LD_LIBRARY_PATH="$2/lib:\$LD_LIBRARY_PATH")
	# Fortran's modules suit only the compiler that made them.
	[[ ! -x $2/bin/gfortran ]] || settings+=({OMPI,MPICH}_FC="$2/bin/gfortran")
	for tool in "${!commands[@]}"; do
		[[ -n ${commands[$tool]} ]] || continue
		printf '#!/bin/sh\n%s exec %s "$@"\n' "${settings[*]}" "$2/bin/${commands[$tool]}" >"$mpis/bin/$tool.$1"
		chmod +x "$mpis/bin/$tool.$1"
	done
}

test_mpis() {
	command -v micromamba >/dev/null || {
		echo "dev: install micromamba, which gets Open MPI 5 and MPICH 5" >&2
		exit 1
	}
	install_from_conda_forge "$mpis/openmpi5" openmpi=5 gfortran
	install_from_conda_forge "$mpis/mpich5" mpich=5 gfortran
	install_wheels "$mpis/intel" impi-rt impi-devel
	# Where its mpif90 looks for the modules.
	ln -sfT mpi/gfortran "$mpis/intel/include/gfortran"
	mkdir -p "$mpis/bin"
	name_mpi openmpi5 "$mpis/openmpi5" mpicc mpifort
	name_mpi mpich5 "$mpis/mpich5" mpicc mpifort
	name_mpi abi "$mpis/mpich5" mpicc_abi
	name_mpi intel "$mpis/intel" mpigcc mpif90
	export PATH=$mpis/bin:$PATH THAPI_TEST_MPIS=${THAPI_TEST_MPIS:-openmpi5 mpich5 abi intel}
	run_tests integration_tests/mpi "$@"
}
