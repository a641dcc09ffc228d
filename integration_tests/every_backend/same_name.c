/* A library whose own function has the name FUNCTION, and other parameters than the API's. */
#include <stdio.h>

double FUNCTION(double factor, long large, const char *text);
int run_case(void);

double FUNCTION(double factor, long large, const char *text)
{
	puts(text);
	return factor * (double)large;
}

int run_case(void)
{
	return printf("%.0f\n", FUNCTION(2.5, 1L << 40, "its own")) < 0;
}
