! Reads the image that every_type.c saves, rightly and wrongly.
program every_type
  use, intrinsic :: iso_c_binding
  use lodge
  implicit none
  type(lodge_tables) :: tables, closed
  real(c_float), pointer :: floats(:), float_rows(:, :)
  real(c_double), pointer :: doubles(:), double_rows(:, :)
  integer(c_int8_t), pointer :: bytes(:), byte_rows(:, :)
  integer(c_int16_t), pointer :: shorts(:), short_rows(:, :)
  integer(c_int32_t), pointer :: ints(:), int_rows(:, :)
  integer(c_int64_t), pointer :: longs(:), long_rows(:, :)
  complex(c_float_complex), pointer :: waves(:), wave_rows(:, :)
  complex(c_double_complex), pointer :: fine_waves(:), fine_wave_rows(:, :)
  logical(c_bool), pointer :: flags(:), flag_rows(:, :)
  character, pointer :: letters(:), letter_rows(:, :)
  character(200) :: why, padded = "rows.ints.1"
  integer :: stat

  call lodge_open(tables, "every_type.lodge")
  call lodge_get(floats, tables, "rows.floats.1")
  call lodge_get(float_rows, tables, "rows.floats", width=2, unit="")
  call expect(all(floats == [2, 4]) .and. all(float_rows == reshape([1, 2, 3, 4], [2, 2])), "floats")
  call lodge_get(doubles, tables, "rows.doubles.1")
  call lodge_get(double_rows, tables, "rows.doubles")
  call expect(all(doubles == floats) .and. all(double_rows == float_rows), "doubles")
  call lodge_get(bytes, tables, "rows.bytes.1")
  call lodge_get(byte_rows, tables, "rows.bytes")
  call expect(all(bytes == floats) .and. all(byte_rows == float_rows), "bytes")
  call lodge_get(shorts, tables, "rows.shorts.1")
  call lodge_get(short_rows, tables, "rows.shorts")
  call expect(all(shorts == floats) .and. all(short_rows == float_rows), "shorts")
  call lodge_get(ints, tables, padded)
  call lodge_get(int_rows, tables, "rows.ints")
  call expect(all(ints == floats) .and. all(int_rows == float_rows), "ints")
  call lodge_get(longs, tables, "rows.longs.1")
  call lodge_get(long_rows, tables, "rows.longs")
  call expect(all(longs == ints) .and. all(long_rows == int_rows), "longs")
  call lodge_get(waves, tables, "rows.waves.1")
  call lodge_get(wave_rows, tables, "rows.waves")
  call expect(all(waves == floats * (1, -1)) .and. all(wave_rows%re == float_rows), "waves")
  call lodge_get(fine_waves, tables, "rows.fine_waves.1")
  call lodge_get(fine_wave_rows, tables, "rows.fine_waves")
  call expect(all(fine_waves == waves) .and. all(fine_wave_rows == wave_rows), "fine waves")
  call lodge_get(flags, tables, "rows.flags.1")
  call lodge_get(flag_rows, tables, "rows.flags")
  call expect(logical(all(flags .eqv. floats > 2) .and. all(flag_rows .eqv. float_rows > 2)), "flags")
  call lodge_get(letters, tables, "rows.letters.1")
  call lodge_get(letter_rows, tables, "rows.letters")
  call expect(all(letters == ["b", "d"]) .and. all(letter_rows(1, :) == ["a", "c"]), "letters")

  call lodge_get(doubles, tables, "cutoff")
  call expect(size(doubles) == 1 .and. doubles(1) == 0.5, "a scalar")
  call lodge_get(doubles, tables, "none", stat=stat)
  call expect(stat == 0 .and. associated(doubles) .and. size(doubles) == 0, "an empty collection")

  call lodge_get(doubles, tables, "rows.floats.1", stat=stat, errmsg=why)
  call expect_refusal(associated(doubles), "rows.floats.1: it has float32, not float64")
  call lodge_get(floats, tables, "rows.floats", stat=stat, errmsg=why)
  call expect_refusal(associated(floats), "an item has 2 numbers, not 1")
  call lodge_get(float_rows, tables, "rows.floats", width=3, stat=stat, errmsg=why)
  call expect_refusal(associated(float_rows), "an item has 2 numbers, not 3")
  call lodge_get(doubles, tables, "cutoff", unit="eV", stat=stat, errmsg=why)
  call expect_refusal(associated(doubles), 'its unit is "", not "eV"')
  call lodge_get(ints, tables, "rows.longs.1", stored_as="int64", stat=stat, errmsg=why)
  call expect_refusal(associated(ints), "int64 is not the size of the pointer's type")
  call lodge_get(waves, tables, "triples.wave", stat=stat, errmsg=why)
  call expect_refusal(associated(waves), "no pointer can step")
  call lodge_get(doubles, closed, "cutoff", stat=stat, errmsg=why)
  call expect_refusal(associated(doubles), "needs open tables")
  call lodge_open(closed, "absent.lodge", stat, why)
  call expect_refusal(.false., "absent.lodge")
  call lodge_free(closed)

  print "(a)", "all as expected"
  call lodge_get(doubles, tables, "absent")
  print "(a)", "went on after a failure"

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print "(2a)", "wrong: ", what
  end subroutine

  subroutine expect_refusal(has_pointer, text)
    logical, intent(in) :: has_pointer
    character(*), intent(in) :: text
    call expect(stat /= 0 .and. .not. has_pointer .and. index(why, text) > 0, trim(why))
  end subroutine
end program
