api: kokkos
title: Kokkos
level: 1
offers_tool: true
