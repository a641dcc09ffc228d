repo:
  namespace: iprof
  api: v2.0
