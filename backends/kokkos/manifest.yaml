api: kokkos
title: Kokkos
level: 1
# No setting of these is harmless. From 3.7 on Kokkos warns of the one that earlier versions read; it warns of
# both if it cannot load tools; and it may abort if the program then names a tool of its own.
answered_variables: [KOKKOS_TOOLS_LIBS, KOKKOS_PROFILE_LIBRARY]
