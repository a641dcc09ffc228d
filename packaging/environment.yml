# All that the build needs, from conda-forge, for a machine that gives no root. See docs/installing.md.
name: thapi-build
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler # for its demangler, since conda-forge has no libiberty
  - autoconf
  - automake
  - make
  - pkg-config
  - python-clang
  - jinja2
  - pyyaml
  - jansson
  - opencl-headers
  - mpich # only for its header: the build serves every MPI
  - libsqlite
  - libunwind
  - xxhash
  - elfutils
  - zlib # these three for elfutils' pkg-config file
  - liblzma-devel
  - zstd
