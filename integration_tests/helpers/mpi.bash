# What makes Open MPI start quickly, as root and on few cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
# Looking for fast networks takes seconds, and hwloc's plugin would make OpenCL calls.
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1 HWLOC_PLUGINS_PATH=/none
