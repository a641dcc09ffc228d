// Chooses a tool in the way that WAY names, and has one region. It declares what it uses, so that
// it links with every Kokkos. The tool is tool.c, which TOOL names.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

namespace Kokkos
{
// As in 3.4.
struct InitArguments {
	int numbers[5] = { -1, -1, -1, -1, 9999 };
	bool flags[3] = {};
	std::string tool_lib, tool_args;
};

__attribute__((weak)) void initialize(InitArguments arguments);
void initialize(int &argc, char **argv);
void finalize();

namespace Tools
{
void pushRegion(const std::string &name);
void popRegion();

namespace Experimental
{
void set_push_region_callback(void (*callback)(const char *));
void set_pop_region_callback(void (*callback)());
} // namespace Experimental
} // namespace Tools
} // namespace Kokkos

extern "C" void own_init(int, unsigned long, unsigned, struct Kokkos_Profiling_KokkosPDeviceInfo *)
{
	std::puts("tool: started");
}

namespace Kokkos::Tools::Experimental
{
void set_init_callback(decltype(&own_init) callback);
}

static void set_callbacks()
{
	using namespace Kokkos::Tools::Experimental;

	set_init_callback(own_init);
	set_push_region_callback([](const char *name) { std::printf("tool: %s\n", name); });
	set_pop_region_callback([] { std::puts("tool: pop"); });
}

// Kokkos calls this for each fence, whether the program or a tool has asked for it.
#define COUNT_FENCES(function, symbol)                                         \
	extern "C" void function(void *spaces, void *name) __asm__(symbol);    \
	void function(void *spaces, void *name)                                \
	{                                                                      \
		fences++;                                                      \
		((decltype(&function))dlsym(RTLD_NEXT, symbol))(spaces, name); \
	}

static int fences;

COUNT_FENCES(old_fence, "_ZN6Kokkos4Impl16ExecSpaceManager12static_fenceEv")
COUNT_FENCES(
	new_fence,
	"_ZN6Kokkos4Impl16ExecSpaceManager12static_fenceERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE")

int main(int argc, char **argv)
{
	std::string way = std::getenv("WAY") ?: "";
	Kokkos::InitArguments arguments;

	if (way == "callbacks")
		set_callbacks();
	if (way == "setenv")
		setenv(std::getenv("VARIABLE"), std::getenv("TOOL"), 0);
	if (way == "arguments") {
		arguments.tool_lib = std::getenv("TOOL");
		Kokkos::initialize(arguments);
	} else if (way == "empty-arguments") {
		Kokkos::initialize(arguments);
	} else {
		Kokkos::initialize(argc, argv);
	}
	if (way == "late-callbacks")
		set_callbacks();
	fences = 0;
	Kokkos::Tools::pushRegion("region");
	Kokkos::Tools::popRegion();
	std::printf("%d fences; %s %s\n", fences, std::getenv("KOKKOS_TOOLS_LIBS") ?: "unset",
		    std::getenv("KOKKOS_PROFILE_LIBRARY") ?: "unset");
	Kokkos::finalize();
}
