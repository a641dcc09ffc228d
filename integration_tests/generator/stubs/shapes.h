/* Functions whose arguments go in each way that x86-64 and aarch64 have. */
#pragma once

struct pair {
	long low, high;
};

struct point {
	double x, y, z;
};

struct handle {
	char bytes[64];
};

int shapeNarrow(signed char a, unsigned short b, int c, long d, long e, long f, short g, long h,
		long i, long j, long k, long l, signed char m);
long shapeShort(int a, long b);
double shapeFloats(double a, double b, double c, double d, double e, double f, double g, double h,
		   float i, long j, double k);
long shapePair(long a, long b, long c, long d, long e, struct pair f, struct pair g, long h);
struct point shapeLarge(long a, long b, long c, long d, long e, long f, struct handle g,
			struct point h);
