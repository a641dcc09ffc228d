/* A plugin whose start needs the dynamic linker's lock,
 * while another thread has that and opens a stream. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <thapi_subscriber.h>
#include <unistd.h>

#if defined(PUBLISHER)
__attribute__((constructor)) static void publish(void)
{
	thapi_stream_open("late");
}
#elif defined(PROGRAM)
static void *load(void *path)
{
	usleep(100000);
	return dlopen(path, RTLD_NOW);
}

int main(void)
{
	pthread_t thread;
	void *library;

	pthread_create(&thread, NULL, load, "./publisher.so");
	thapi_stream_open("slow");
	return pthread_join(thread, &library) || !library;
}
#else
__attribute__((constructor)) static void open_own(void)
{
	thapi_stream_open("own");
}

void thapi_subscriber_init(unsigned version, struct thapi_stream *stream)
{
	Dl_info place;

	if (!strcmp(stream->name, "slow"))
		usleep(300000);
	if (version && dladdr(open_own, &place))
		puts(stream->name);
}

void thapi_subscriber_finish(struct thapi_stream *stream)
{
	(void)stream;
}
#endif
