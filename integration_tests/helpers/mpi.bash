# What makes Open MPI start quickly, as root and on few cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# Looking for fast networks takes seconds, and hwloc's plugin would make OpenCL calls.
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1 HWLOC_PLUGINS_PATH=/none

needs_mpi_backend() {
	[[ -e $LIBDIR/thapi/libThapiBackend_mpi.so ]] || skip "built without MPI"
}

# with_each_mpi COMMAND: in an empty directory, with $mpi set to each NAME that has mpicc.NAME, mpifort.NAME and mpirun.NAME.
with_each_mpi() {
	local mpi
	for mpi in ${THAPI_TEST_MPIS:-openmpi mpich}; do
		command -v "mpicc.$mpi" >/dev/null || skip "mpicc.$mpi is not installed"
		echo "with $mpi"
		rm -rf ./*
		"$@"
	done
}
