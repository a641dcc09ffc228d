header: integration_tests/generator/stubs/shapes.h
declared_in: [shapes.h]
exported: {declared_in: [shapes.h]}
status: {type: int, success: ["0"], no_runtime: "1"}
