/* With STUBS, a stand-in for MPI as serial builds have. Otherwise a program that uses MPI if it is
 * there. */
#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) int MPI_Init(int *argc, char ***argv);
__attribute__((weak)) int MPI_Send(const void *buffer, int count, int type, int peer, int tag,
				   int comm);
__attribute__((weak)) int PMPI_Send_c(void);

#ifdef STUBS
int MPI_Init(int *argc, char ***argv)
{
	return argc || argv;
}

int MPI_Send(const void *buffer, int count, int type, int peer, int tag, int comm)
{
	return buffer || count + type + peer + tag + comm != 15;
}
#else
int main(void)
{
	printf("%d %d %d\n", !!MPI_Init, !!PMPI_Send_c,
	       !!dlsym(dlopen(NULL, RTLD_NOW), "MPI_Get_version"));
	return MPI_Init && (MPI_Init(NULL, NULL) || MPI_Send(NULL, 1, 2, 3, 4, 5));
}
#endif
