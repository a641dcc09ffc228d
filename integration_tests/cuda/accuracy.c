/* Work for which event timing misleads, or would change what the device does; and work beside it.
 */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "integration_tests/cuda/setup.h"

/* With CUPTI none of these notes applies. */
static void expect_notes(const char *codes)
{
	expect(".run.note_codes == [%s]", has_cupti() ? "" : codes);
	if (codes[0] && !has_cupti())
		expect(".run.notes[-1] | contains(\"--cuda-timing cupti\")");
}

static void launch_many(CUfunction function, int count, unsigned microseconds, CUstream stream)
{
	while (count--)
		launch(function, microseconds, stream);
}

static void short_kernels(void)
{
	CUfunction work = (use_device(0), kernel("work"));

	launch_many(work, 100, 2, NULL);
	CHECK(cuCtxSynchronize());
	/* The short ones then turn out to be only the start. */
	if (argument_is("then-long"))
		launch_many(work, 200, 500, NULL);
	expect_notes(argument_is("then-long") ? "" : "\"cuda-short-kernels\"");
}

static void two_streams(void)
{
	static char host[1000000];
	CUfunction work = (use_device(0), kernel("work"));
	CUstream first = new_stream(CU_STREAM_NON_BLOCKING);
	CUstream second = new_stream(CU_STREAM_NON_BLOCKING);
	CUdeviceptr memory;

	CHECK(cuMemAlloc_v2(&memory, sizeof(host)));
	for (int i = 0; i < 10; i++) {
		launch(work, 500, first);
		if (argument_is("in-turn"))
			CHECK(cuCtxSynchronize());
		if (argument_is("copies"))
			CHECK(cuMemcpyHtoDAsync_v2(memory, host, sizeof(host), second));
		else
			launch(work, 500, second);
		CHECK(cuCtxSynchronize());
	}
	expect_notes(argument_is("kernels") ? "\"cuda-overlap\"" : "");
}

static void launch_configured(CUfunction function, int is_dependent, CUstream stream)
{
	CUlaunchConfig *config = malloc(sizeof(*config));
	CUlaunchAttribute *attributes = calloc(2, sizeof(*attributes));

	attributes[0].id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
	attributes[0].value.priority = 1;
	attributes[1].id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
	attributes[1].value.programmaticStreamSerializationAllowed = is_dependent;
	*config = (CUlaunchConfig){ 500, 1, 1, 32, 1, 1, 0, stream, attributes, 2 };
	CHECK(cuLaunchKernelEx(config, function, NULL, NULL));
	free(attributes);
	free(config);
}

/* A dependent launch in a graph gets no event anyway, and needs no note of its own. */
static void graph(void)
{
	CUstream stream = (use_device(0), new_stream(0));
	CUgraph captured;
	CUgraphExec executable;

	CHECK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	launch_configured(kernel("work"), 1, stream);
	CHECK(cuStreamEndCapture(stream, &captured));
	CHECK(cuGraphInstantiateWithFlags(&executable, captured, 0));
	CHECK(cuGraphLaunch(executable, stream));
	expect_notes("\"cuda-graphs\"");
}

static void dependent_chain(void)
{
	CUfunction plain = (use_device(0), kernel("plain"));
	CUfunction dependent = kernel("dependent");

	launch_configured(plain, 0, NULL);
	for (int i = 0; i < 50; i++)
		launch_configured(dependent, 1, NULL);
	launch(plain, 500, NULL);
	EXPECT(test_counts().dependent_overlaps, has_cupti() ? 50 : 49);
	expect_time("plain", 2, KERNEL_NS(1000));
	expect_commands("dependent", has_cupti() ? 50 : 0, has_cupti() ? 0 : 50);
	expect_notes("\"untimed-commands\", \"cuda-dependent-launches\"");
}

static void dependent_pairs(void)
{
	CUfunction primary = (use_device(0), kernel("primary"));
	CUfunction secondary = kernel("secondary");
	bool waits = argument_is("waits");

	for (int i = 0; i < 50; i++) {
		launch(primary, 500, NULL);
		if (waits)
			CHECK(cuCtxSynchronize());
		launch_configured(secondary, 1, NULL);
	}
	if (!waits)
		EXPECT(test_counts().dependent_overlaps, 48);
	expect_commands("primary", waits ? 50 : 2, waits ? 50 : 98);
}

static void die_at_checked_copy(void)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	REQUIRE(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	REQUIRE(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, steps }));
}

static void configuration_on_heap(void)
{
	CUfunction work = (use_device(0), kernel("work"));
	void *unreadable = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	EXPECT(cuLaunchKernelEx(unreadable, NULL, NULL, NULL), CUDA_ERROR_INVALID_VALUE);
	die_at_checked_copy();
	for (int i = 0; i < 100; i++)
		launch_configured(work, 0, NULL);
	expect_time("work", 100, KERNEL_NS(50000));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "short-kernels", short_kernels },
		{ "two-streams", two_streams },
		{ "graph", graph },
		{ "dependent-chain", dependent_chain },
		{ "dependent-pairs", dependent_pairs },
		{ "configuration-on-heap", configuration_on_heap },
		{ NULL, NULL },
	};

	return run_scenario(scenarios, argc, argv);
}
