api: mpi
level: 3
runtime: {libraries: [libmpi, libmpi_abi, libmpich]}
