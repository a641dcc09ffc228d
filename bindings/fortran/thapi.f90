! iprof's ranges, marks and recording switch. Outside iprof they do nothing.
!
!     gfortran $(pkg-config --variable=fortran_source thapi) app.f90 -ldl

! Ranges nest, and belong to their thread. They need no library of ours.
module thapi
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: thapi_range_push, thapi_range_pop, thapi_mark

  abstract interface
    subroutine takes_name(name, length) bind(c)
      import :: c_char, c_size_t
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: length
    end subroutine takes_name
    subroutine takes_nothing() bind(c)
    end subroutine takes_nothing
  end interface

  interface
    function dlsym(handle, name) bind(c, name="dlsym")
      import :: c_char, c_funptr, c_ptr
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: name(*)
      type(c_funptr) :: dlsym
    end function dlsym
  end interface

  ! Each is one word, so threads that look together store the same, and see all of it or nothing.
  integer(c_intptr_t), parameter :: absent = 1
  integer(c_intptr_t), volatile :: push_address = 0, pop_address = 0, mark_address = 0

contains

  recursive logical function is_there(address, name)
    integer(c_intptr_t), volatile :: address
    character(*), intent(in) :: name

    if (address == 0) address = max(absent, transfer(dlsym(c_null_ptr, name//c_null_char), absent))
    is_there = address /= absent
  end function is_there

  recursive subroutine pass_name(address, name)
    integer(c_intptr_t), value :: address
    character(*), intent(in) :: name
    procedure(takes_name), pointer :: tracer

    call c_f_procpointer(transfer(address, c_null_funptr), tracer)
    call tracer(name, int(len_trim(name), c_size_t))
  end subroutine pass_name

  recursive subroutine thapi_range_push(name)
    character(*), intent(in) :: name

    if (is_there(push_address, "thapi_tracer_range_push")) call pass_name(push_address, name)
  end subroutine thapi_range_push

  recursive subroutine thapi_range_pop()
    procedure(takes_nothing), pointer :: tracer

    if (.not. is_there(pop_address, "thapi_tracer_range_pop")) return
    call c_f_procpointer(transfer(pop_address, c_null_funptr), tracer)
    call tracer()
  end subroutine thapi_range_pop

  recursive subroutine thapi_mark(name)
    character(*), intent(in) :: name

    if (is_there(mark_address, "thapi_tracer_mark")) call pass_name(mark_address, name)
  end subroutine thapi_mark

end module thapi

! These need -lThapi, and loading that switches recording off until the first thapi_start().
module thapi_toggle
  implicit none

  interface
    subroutine thapi_start() bind(c, name="thapi_start")
    end subroutine thapi_start
    subroutine thapi_stop() bind(c, name="thapi_stop")
    end subroutine thapi_stop
  end interface
end module thapi_toggle
