/*
 * libThapiBackends.so has no code. It is there for those who preload only the core, by hand.
 *
 * The core names it as its auxiliary library (DT_AUXILIARY), and it names the default backends in
 * the same way, so the dynamic linker loads them all and puts them before the core. Every backend
 * has this library's soname. So where iprof has preloaded some, the name counts as loaded, and no
 * others are.
 */
