! The body of each `lodge_get` in lodge.f90. It points `items(number, item)` at whole items, from the
! first number that was asked for, or at nothing after a failure.
type(lodge_tables), intent(in) :: tables
character(*), intent(in) :: path
character(*), intent(in), optional :: unit, stored_as
integer, intent(in), optional :: width
integer, intent(out), optional :: stat
character(*), intent(inout), optional :: errmsg
type(lodge_interop_array) :: array
character(:), allocatable :: type
integer :: expected_width

nullify (values, items)
type = own_type
if (present(stored_as)) type = stored_as
expected_width = 0
if (present(width)) expected_width = width
if (rank(values) == 1) expected_width = 1
call find(array, tables, path, type, storage_size(items), expected_width, unit, stat, errmsg)
if (c_associated(array%data)) &
  call c_f_pointer(array%data, items, [array%item_size / array%number_size, array%count])
