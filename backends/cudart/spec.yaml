# What the CUDA runtime's headers cannot say. Its commands are timed below it, by the driver's backend.
header: headers/cudart_api.h
hooks_header: utils/toggle/toggle.h
declared_in: [cuda_runtime_api.h, cuda_profiler_api.h, cudart_api.h]
exported: {declared_in: [cuda_runtime_api.h, cuda_profiler_api.h, cudart_api.h]}

status:
  type: cudaError_t
  success: [cudaSuccess, cudaErrorNotReady]
  no_runtime: cudaErrorInitializationError

# Functions that only some releases of the headers have.
optional: ["*Batch*", "*WithAttributes*", cudaLibrary*, cudaLogs*, cudaDev*Resource*, "*AtomicCapabilities",
  "*MultiDevice", cudaGraphAddNode*, cudaGraph*NodeSetParams*, "*Location*", "*Dependencies*"]

roles:
  - {is: compile, names: [cudaLibraryLoad*]}
  - {is: allocate, names: [cudaMalloc*, cudaHostAlloc]}
  - {is: free, names: [cudaFree*]}
  - {is: transfer, names: [cudaMemcpy*, cudaMemset*, cudaMemPrefetch*]}
  # cudaStreamWait* makes a stream wait, and not the host.
  - {is: submit, names: ["*cudaLaunch*", cudaGraphLaunch*, cudaStreamWait*]}
  - {is: wait, names: ["cuda*Synchronize", "cuda*Synchronize_*"]}
  - {is: poll, names: [cudaEventQuery, cudaStreamQuery*]}

# A callback may not call CUDA, and queries of a graph would show a wrapper in its place.
unwrapped_callbacks: ["*"]

# UUIDs, handles for other processes and padding are arrays of char, and are not text.
binary_members: [bytes, luid, reserved, pad]

pointers:
  - {is: address, names: [args, "*Location*.location_out"]}
  - {is: string, names: [cudaDeviceGetPCIBusId.pciBusId, "cudaLogs*.buffer"]}

  - {is: array, length: numDependencies, names: [pDependencies, from, to, "*Dependencies*.edgeData"]}
  - {is: array, length: numDependencies, direction: in, names: ["*Capture*.dependenc*", "cudaGraphAddNode*.dependencyData"]}
  - {is: array, length: pNumDependencies, names: [pDependencies, "*Dependencies*.edgeData"]}
  - {is: array, length: pNumDependentNodes, names: [pDependentNodes, "*DependentNodes*.*"],
     except: [pNumDependentNodes]}
  - {is: array, length: numEdges, names: ["cudaGraphGetEdges*.*"], except: [numEdges]}
  - {is: array, length: numNodes, names: [nodes]}
  - {is: array, length: pNumRootNodes, names: [pRootNodes]}
  - {is: array, length: numKernels, names: ["cudaLibrary*.kernels"]}
  - {is: array, length: nbGroups, names: ["cudaDev*Resource*.result", "cudaDev*Resource*.groupParams"]}
  - {is: array, length: count, names: ["*AtomicCapabilities.capabilities"]}
  - {is: array, length: count, direction: in, names: [resources, descList, "*Batch*.dptrs", "*Batch*.dsts",
      "*Batch*.srcs", "*Batch*.sizes", "*AtomicCapabilities.operations"]}
  - {is: array, length: nbResources, direction: in, names: [resources]}
  - {is: array, length: len, direction: in, names: [device_arr]}
  - {is: array, length: numOps, direction: in, names: ["*Batch*.opList"]}
  - {is: array, length: numAttrs, direction: in, names: ["*Batch*.attrs*"]}
  - {is: array, length: numPrefetchLocs, direction: in, names: ["*Batch*.prefetchLoc*"]}
  - {is: array, length: numExtSems, names: [extSemArray, paramsArray]}
  - {is: array, length: numDevices, direction: in, names: ["*MultiDevice.launchParamsList"]}
  - {is: array, length: numAttributes, direction: in, names: [attributes, data, dataSizes]}
  - {is: array, length: numJitOptions, direction: in, names: ["cudaLibrary*.jitOptions*"]}
  - {is: array, length: numLibraryOptions, direction: in, names: ["cudaLibrary*.libraryOption*"]}

  # Inputs that are not const.
  - {is: value, direction: in, names: ["*WithAttributes*.attr", "*WithAttributes*.op",
      "cudaGraph*NodeSetParams*.*odeParams", cudaMemPoolImportPointer.exportData]}
  - {is: value, direction: inout, names: [cudaThreadExchangeStreamCaptureMode.mode, instantiateParams,
      cudaGraphAddMemAllocNode.nodeParams, "cudaGraphAddNode*.nodeParams"]}
  - {is: value, direction: out, names: [ppExportTable, "*_out"]}
  # Every other pointer leads to one value, if it has a type.
  - {is: value, names: ["*"]}
  # The application's data and functions, device memory, and what only another argument's value explains.
  - {is: address, names: [data, devPtr, dptr, dptr_out, dst, src, func, "*FuncAddr", nvSciSyncAttrList, pHost, ptr,
      shareableHandle, symbol*, userData, value, "cudaLibrary*.code"]}

hooks:
  - {for: [cudaProfilerStart], before: toggle_from_profiler_api(1)}
  - {for: [cudaProfilerStop], before: toggle_from_profiler_api(0)}
