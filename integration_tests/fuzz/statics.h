/* Every source of the fuzzer's build starts with this. It gathers their variables, for
 * in_process.c. */
#ifndef __ASSEMBLER__
#pragma clang section data = "iprof_data" bss = "iprof_bss"
#endif
