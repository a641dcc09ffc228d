#pragma once

/* Kokkos reads the first from 3.7 on, and the second in every version. */
#define NEW_VARIABLE "KOKKOS_TOOLS_LIBS"
#define OLD_VARIABLE "KOKKOS_PROFILE_LIBRARY"
