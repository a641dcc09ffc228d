! The same calls through mpif.h (BINDING 1), the module mpi (2) and the module mpi_f08 (3), on two ranks.
program bindings
#if BINDING == 2
  use mpi
#elif BINDING == 3
  use mpi_f08
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
#if BINDING == 3
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: ring
#else
  integer :: requests(2), ring
#endif
  integer :: rank, error, out(10), in(10)

  out = 1
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Irecv(in, 10, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(out, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, out, 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [.true.], .false., ring, error)
  call MPI_Neighbor_allgatherv(out, 1, MPI_INTEGER, in, [1, 1], [0, 1], MPI_INTEGER, ring, error)
  call MPI_Allgatherv(out, 2, MPI_INTEGER, in, [2, 2], [0, 2], MPI_INTEGER, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (any(in(1:4) /= 2)) error stop
end program
