api: nvtx
level: 1
tool_variable: NVTX_INJECTION64_PATH
