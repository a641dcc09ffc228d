program scoped
  use thapi
#ifdef WITH_TOGGLE
  use thapi_toggle
#endif
  implicit none
  character(20) :: padded = "inner"

  call thapi_mark("before")
#ifdef WITH_TOGGLE
  call thapi_start()
#endif
  call thapi_range_push("outer")
  call thapi_range_push(padded)
  call thapi_range_pop()
  call thapi_range_pop()
#ifdef WITH_TOGGLE
  call thapi_stop()
#endif
  call thapi_mark("after")
  print '(a)', "done"
end program scoped
