"""mpi4py's wheel finds its MPI with dlopen, and tests weak references for what that has."""

from mpi4py import MPI

world = MPI.COMM_WORLD
peer = 1 - world.rank
received = bytearray(100)
MPI.Request.Waitall([world.Irecv(received, peer), world.Isend(b"hello", peer)])
assert world.sendrecv({"from": world.rank}, peer) == {"from": peer}
world.Allreduce(MPI.IN_PLACE, [received, 3, MPI.INT])
if world.rank == 0:
    print(MPI.get_vendor(), MPI.Get_version())
