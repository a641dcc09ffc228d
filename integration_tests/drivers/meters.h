/* The stand-ins for vendors' monitoring libraries take their changing numbers from files in the
 * working directory. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

/* 0 if there is no such file. */
static inline unsigned long long meter(const char *name)
{
	FILE *file = fopen(name, "re");
	char line[64];
	unsigned long long number =
		file && fgets(line, sizeof(line), file) ? strtoull(line, NULL, 10) : 0;

	if (file)
		fclose(file);
	return number;
}

/* Adds a line to the file "started". */
static inline void note_start(const char *what)
{
	FILE *file = fopen("started", "ae");

	if (file) {
		fprintf(file, "%s\n", what);
		fclose(file);
	}
}
