api: itt
level: 1
tool_variable: INTEL_LIBITTNOTIFY64
