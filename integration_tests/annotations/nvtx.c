/* A program that knows NVTX and not iprof.
 * With -DLIBRARY, a second binary with its own copy of NVTX. */
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include "integration_tests/work/work.h"

void in_library(void);

#ifdef LIBRARY
void in_library(void)
{
	nvtxRangePushA("library");
	nvtxRangePop();
}
#else
static nvtxEventAttributes_t message(int type, const void *text)
{
	return (nvtxEventAttributes_t){ .version = NVTX_VERSION,
					.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
					.messageType = type,
					.message.ascii = text };
}

static void *end_there(void *id)
{
	nvtxRangeEnd(*(nvtxRangeId_t *)id);
	return NULL;
}

int main(void)
{
	nvtxDomainHandle_t solver = nvtxDomainCreateA("Solver");
	nvtxEventAttributes_t registered = message(NVTX_MESSAGE_TYPE_REGISTERED,
						   nvtxDomainRegisterStringA(solver, "registered"));
	nvtxEventAttributes_t wide = message(NVTX_MESSAGE_TYPE_UNICODE, L"été € \U0001f680");
	nvtxEventAttributes_t wide_registered =
		message(NVTX_MESSAGE_TYPE_REGISTERED, nvtxDomainRegisterStringW(solver, L"span"));
	pthread_t thread;

	work_open();
	printf("%d\n", nvtxRangePushA("plain"));
	work_launch(SAXPY);
	/* Each domain has a stack of its own, so these two cross. */
	nvtxDomainRangePushEx(solver, &registered);
	printf("%d\n", nvtxRangePop());
	work_launch(SCALE);
	nvtxDomainRangePop(solver);

	nvtxRangeId_t first = nvtxRangeStartW(L"first");
	nvtxRangeId_t second =
		nvtxDomainRangeStartEx(nvtxDomainCreateW(L"Solver"), &wide_registered);

	CHECK(pthread_create(&thread, NULL, end_there, &first));
	CHECK(pthread_join(thread, NULL));
	work_launch(PLAIN);
	nvtxDomainRangeEnd(solver, second);
	nvtxRangePushEx(&wide);
	in_library();
	nvtxRangePop();
	nvtxMarkA("here");
	nvtxMarkW(L"here");
	nvtxDomainMarkEx(solver, &registered);
	nvtxNameOsThreadA(1, "main");
	nvtxDomainDestroy(solver);
	work_wait();
	return 0;
}
#endif
