/* With LIBRARY, a runtime of another major version,
 * where a name has other parameters; else its user. */
#include <dlfcn.h>
#include <stdio.h>

typedef long sum(long a, long b, long c, long d, long e, long f, long g, long h);
sum cudaFree;

#ifdef LIBRARY
long cudaFree(long a, long b, long c, long d, long e, long f, long g, long h)
{
	return a + b + c + d + e + f + g + h;
}
#else
int main(void)
{
	printf("%ld\n", cudaFree(1, 2, 3, 4, 5, 6, 7, 1L << 40));
	printf("%ld\n", ((sum *)dlsym(RTLD_DEFAULT, "cudaFree"))(1, 2, 3, 4, 5, 6, 7, 1L << 41));
	return 0;
}
#endif
