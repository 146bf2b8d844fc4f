! Included once for each ELEMENT.

    ! As `values` is a pointer, the compiler refuses a variable without TARGET, and makes no copy.
    subroutine WRAP(context, values, access, array, stat)
        type(sluice_context), intent(in) :: context
        ELEMENT, pointer, intent(in) :: values(..)
        integer(c_int), intent(in) :: access
        type(sluice_array), intent(out) :: array
        integer, intent(out), optional :: stat
        type(sluice_extent) :: extent
        if (.not. associated(values)) then
            call settle(sluice_fail(SLUICE_ERROR_INPUT, 'the array to wrap is not allocated'), stat)
        else if (.not. is_contiguous(values)) then
            call settle(sluice_fail(SLUICE_ERROR_INPUT, &
                'the array to wrap is not contiguous: wrap all of it and take a view'), stat)
        else
            extent = sluice_extent_of(TYPE_CODE, [1])
            if (rank(values) > 0) extent = sluice_extent_of(TYPE_CODE, shape(values, c_int64_t))
            call sluice_array_wrap(context, extent, c_loc(values), access, array, stat=stat)
        end if
    end subroutine

    subroutine POINT(tile, values, stat)
        type(sluice_tile), intent(in) :: tile
        ELEMENT, pointer, intent(out) :: values(..)
        integer, intent(out), optional :: stat
        ELEMENT, pointer :: outer1(:), outer2(:, :), outer3(:, :, :), outer4(:, :, :, :), &
            outer5(:, :, :, :, :)
        integer(c_int64_t) :: outer(SLUICE_MAX_RANK), n(SLUICE_MAX_RANK)
        integer(c_int) :: status
        status = enclose(tile, TYPE_CODE, rank(values), outer)
        call settle(status, stat)
        if (status /= SLUICE_OK) return
        n = tile%shape
        select rank (values)
        rank (1)
            call c_f_pointer(tile%data, outer1, outer(:1))
            values => outer1(:n(1))
        rank (2)
            call c_f_pointer(tile%data, outer2, outer(:2))
            values => outer2(:n(1), :n(2))
        rank (3)
            call c_f_pointer(tile%data, outer3, outer(:3))
            values => outer3(:n(1), :n(2), :n(3))
        rank (4)
            call c_f_pointer(tile%data, outer4, outer(:4))
            values => outer4(:n(1), :n(2), :n(3), :n(4))
        rank (5)
            call c_f_pointer(tile%data, outer5, outer(:5))
            values => outer5(:n(1), :n(2), :n(3), :n(4), :n(5))
        end select
    end subroutine

#undef ELEMENT
#undef TYPE_CODE
#undef WRAP
#undef POINT
