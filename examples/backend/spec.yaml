# The example backend. docs/adding-an-api.md walks through it.
header: examples/backend/abacus.h
hooks_header: examples/backend/hooks.h
declared_in: [abacus.h]
exported: {declared_in: [abacus.h]}

status:
  type: abacus_status
  success: [ABACUS_OK, ABACUS_NOT_READY]
  no_runtime: ABACUS_ABSENT

roles:
  - {is: submit, names: [abacusSubmit]}
  - {is: wait, names: [abacusWait]}

pointers:
  - {is: value, names: [job, start, end]}

hooks:
  - {for: [abacusSubmit], after: "abacus_submitted(call, name, job)"}
  - {for: [abacusWait], after: abacus_waited()}
