# The spec of toy.h, whose manifest is beside it.
# The tests add lines at its end, and name their numbers.

header: toy.h
declared_in: [toy.h]
exported: {declared_in: [toy.h]}
status: {type: toy_status, success: [TOY_OK], no_runtime: TOY_ABSENT}
pointers:
  - {is: value, names: [size, toyOpen.box]}
  - {is: array, length: count, names: [values]}
  - {is: address, names: [data]}
