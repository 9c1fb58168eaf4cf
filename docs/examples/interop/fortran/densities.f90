! Prints the partial densities of each material that ../save.c wrote, and mirrors them if it can.
program densities
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use lodge
  implicit none
  type(lodge_tables) :: tables, mirror
  real(real64), pointer :: density(:), reals(:), reals_on_gpu(:)
  integer(int32), pointer :: first(:), count(:)
  integer :: material, stat
  character(200) :: why

  call lodge_open(tables, "materials.lodge")
  call lodge_get(reals, tables, "reals")
  call lodge_get(density, tables, "materials.density", unit="g/cm^3")
  call lodge_get(first, tables, "materials.fractions.first", stored_as="uint32")
  call lodge_get(count, tables, "materials.fractions.count", stored_as="uint32")
  do material = 1, size(density)
    print "(*(f6.3))", density(material) * reals(first(material) + 1:first(material) + count(material))
  end do

  call lodge_mirror(mirror, tables, 0, stat=stat, errmsg=why)
  if (stat == 0) then
    call lodge_get(reals_on_gpu, mirror, "reals") ! only a kernel may read these
    print "(i0, a)", size(reals_on_gpu), " reals are on the GPU"
  else
    print "(2a)", "not mirrored: ", trim(why)
  end if
  call lodge_free(mirror)
  call lodge_free(tables)
end program
