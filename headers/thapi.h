/*
 * Chooses the regions of a program that iprof records.
 *
 *     cc app.c $(pkg-config --cflags --libs thapi)
 *
 * Loading libThapi.so switches recording off until the first thapi_start(). There is one switch
 * for the whole process; it does not nest, and any thread may set it. Outside iprof both calls do
 * nothing.
 */
#ifndef THAPI_H
#define THAPI_H

#ifdef __cplusplus
extern "C" {
#endif

void thapi_start(void);
void thapi_stop(void);

#ifdef __cplusplus
}
#endif

#endif
