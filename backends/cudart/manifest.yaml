api: cudart
level: 2
on_request: true
runtime:
  libraries: [libcudart]
  # Major versions have other parameters under the same names.
  symbol_version: {prefix: libcudart.so., number: CUDART_MAJOR}
