/* An OpenMP program that offloads one loop three times. */
#include <stdio.h>

int main(void)
{
	int squares[1000] = { 0 };

	for (int round = 0; round < 3; round++) {
#pragma omp target map(tofrom : squares)
		for (int i = 0; i < 1000; i++)
			squares[i] = i * i;
	}
	puts("done");
	return 0;
}
