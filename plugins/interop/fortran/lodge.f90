! Lodge's images and mirrors as Fortran pointers, over the functions of <lodge/interop/interop.h>.
! docs/plugins/fortran.md is its manual. A compiled module suits only the compiler that made it, so
! this file is installed as source.
!
! As with `allocate`, a call that fails sets `stat` and `errmsg`, or stops the program if it has no
! `stat`. Trailing blanks in a text are ignored.
module lodge
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private
  public :: lodge_tables, lodge_open, lodge_mirror, lodge_get, lodge_free

  ! An open image, or a mirror of one. A copy names the same tables, so free only one of them.
  type :: lodge_tables
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! call lodge_get(values, tables, path [, unit, stored_as, width, stat, errmsg])
  !
  ! Points `values(item)` or `values(number, item)` at read-only numbers, until `tables` is freed.
  ! They must have the pointer's type, or else `stored_as`, which is of the same size. After a
  ! failure the pointer is null.
  interface lodge_get
    module procedure get_float32_vector, get_float32_matrix
    module procedure get_float64_vector, get_float64_matrix
    module procedure get_int8_vector, get_int8_matrix
    module procedure get_int16_vector, get_int16_matrix
    module procedure get_int32_vector, get_int32_matrix
    module procedure get_int64_vector, get_int64_matrix
    module procedure get_complex64_vector, get_complex64_matrix
    module procedure get_complex128_vector, get_complex128_matrix
    module procedure get_bool_vector, get_bool_matrix
    module procedure get_characters_vector, get_characters_matrix
  end interface

  type, bind(c) :: lodge_status
    integer(c_int) :: code
    character(kind=c_char) :: message(508)
  end type

  type, bind(c) :: lodge_interop_array
    type(c_ptr) :: data
    integer(c_size_t) :: count, item_size, width, number_size
  end type

  integer, parameter :: mismatch = 10 ! LODGE_ERROR_MISMATCH

  ! A pointer to no items needs an address all the same.
  complex(c_double_complex), target :: nothing

  interface
    type(lodge_status) function lodge_interop_open(tables, file) bind(c)
      import
      type(c_ptr), intent(out) :: tables
      character(kind=c_char), intent(in) :: file(*)
    end function

    type(lodge_status) function lodge_interop_mirror(mirror, tables, ordinal) bind(c)
      import
      type(c_ptr), intent(out) :: mirror
      type(c_ptr), value :: tables
      integer(c_int), value :: ordinal
    end function

    type(lodge_status) function lodge_interop_find(array, tables, path, type, width, unit) bind(c)
      import
      type(lodge_interop_array), intent(out) :: array
      type(c_ptr), value :: tables
      character(kind=c_char), intent(in) :: path(*), type(*)
      integer(c_size_t), value :: width
      character(kind=c_char), intent(in), optional :: unit(*)
    end function

    type(lodge_status) function lodge_interop_free(tables) bind(c)
      import
      type(c_ptr), value :: tables
    end function
  end interface

contains

  ! Maps and verifies an image.
  subroutine lodge_open(tables, file, stat, errmsg)
    type(lodge_tables), intent(out) :: tables
    character(*), intent(in) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(lodge_interop_open(tables%handle, c_text(file)), stat, errmsg)
  end subroutine

  ! Copies an image to GPU number `ordinal`, counted from 0, and waits until it is there.
  subroutine lodge_mirror(mirror, tables, ordinal, stat, errmsg)
    type(lodge_tables), intent(out) :: mirror
    type(lodge_tables), intent(in) :: tables
    integer, intent(in) :: ordinal
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(lodge_interop_mirror(mirror%handle, tables%handle, int(ordinal, c_int)), stat, errmsg)
  end subroutine

  ! Frees an image, or a mirror once its GPU is idle. Tables that are not open are ignored.
  subroutine lodge_free(tables, stat, errmsg)
    type(lodge_tables), intent(inout) :: tables
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call report(lodge_interop_free(tables%handle), stat, errmsg)
    tables%handle = c_null_ptr
  end subroutine

  ! Fortran has no templates, so the procedures for each type include one body.

  subroutine get_float32_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    real(c_float), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "float32"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_float32_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    real(c_float), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "float32"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_float64_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    real(c_double), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "float64"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_float64_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    real(c_double), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "float64"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_int8_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int8_t), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "int8"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_int8_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int8_t), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "int8"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_int16_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int16_t), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "int16"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_int16_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int16_t), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "int16"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_int32_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int32_t), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "int32"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_int32_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int32_t), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "int32"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_int64_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int64_t), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "int64"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_int64_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    integer(c_int64_t), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "int64"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_complex64_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    complex(c_float_complex), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "complex64"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_complex64_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    complex(c_float_complex), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "complex64"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_complex128_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    complex(c_double_complex), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "complex128"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_complex128_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    complex(c_double_complex), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "complex128"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_bool_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    logical(c_bool), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "bool"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_bool_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    logical(c_bool), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "bool"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  subroutine get_characters_vector(values, tables, path, unit, stored_as, width, stat, errmsg)
    character(kind=c_char), pointer :: values(:), items(:, :)
    character(*), parameter :: own_type = "uint8"
    include "lodge_get.inc"
    if (associated(items)) values => items(1, :)
  end subroutine

  subroutine get_characters_matrix(values, tables, path, unit, stored_as, width, stat, errmsg)
    character(kind=c_char), pointer :: values(:, :), items(:, :)
    character(*), parameter :: own_type = "uint8"
    include "lodge_get.inc"
    if (associated(items)) values => items(1:array%width, :)
  end subroutine

  ! Finds numbers of `bits` each, and reports any failure. `array%data` is null only after one.
  subroutine find(array, tables, path, type, bits, width, unit, stat, errmsg)
    type(lodge_interop_array), intent(out) :: array
    type(lodge_tables), intent(in) :: tables
    character(*), intent(in) :: path, type
    integer, intent(in) :: bits, width
    character(*), intent(in), optional :: unit
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(lodge_status) :: status

    if (present(unit)) then
      status = lodge_interop_find(array, tables%handle, c_text(path), c_text(type), &
                              int(width, c_size_t), c_text(unit))
    else
      status = lodge_interop_find(array, tables%handle, c_text(path), c_text(type), &
                              int(width, c_size_t))
    end if
    if (status%code /= 0) then
      call report(status, stat, errmsg)
    else if (8 * array%number_size /= bits) then
      call refuse(trim(type) // " is not the size of the pointer's type")
    else if (mod(array%item_size, array%number_size) /= 0) then
      call refuse("no pointer can step over records of this size")
    else
      if (array%count == 0) array%data = c_loc(nothing)
      if (present(stat)) stat = 0
    end if

  contains

    subroutine refuse(reason)
      character(*), intent(in) :: reason
      array%data = c_null_ptr
      call fail(mismatch, trim(path) // ": " // reason, stat, errmsg)
    end subroutine
  end subroutine

  function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = trim(text) // c_null_char
  end function

  subroutine report(status, stat, errmsg)
    type(lodge_status), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(size(status%message)) :: message

    if (present(stat)) stat = 0
    if (status%code == 0) return
    message = transfer(status%message, message)
    call fail(int(status%code), message(:index(message, c_null_char) - 1), stat, errmsg)
  end subroutine

  subroutine fail(code, message, stat, errmsg)
    integer, intent(in) :: code
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (.not. present(stat)) then
      write (error_unit, "(2a)") "lodge: ", message
      error stop 1
    end if
    stat = code
    if (present(errmsg)) errmsg = message
  end subroutine
end module
