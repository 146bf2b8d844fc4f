! Included once for each ELEMENT.

    ! It has no address if it is empty or of a rank that no grid has.
    type(field) function FIELD_OF(values) result(found)
        ELEMENT, target :: values(..)
        integer :: next(3)
        found = field_at(sluice_extent_of(TYPE_CODE, shape(values, c_int64_t)), c_null_ptr)
        if (size(values, kind=c_int64_t) == 0) return
        next = merge(2, 1, found%extent%shape(:3) > 1)
        select rank (values)
        rank (1)
            call measure(found, [c_loc(values(1)), c_loc(values(next(1)))])
        rank (2)
            call measure(found, [c_loc(values(1, 1)), c_loc(values(next(1), 1)), &
                c_loc(values(1, next(2)))])
        rank (3)
            call measure(found, [c_loc(values(1, 1, 1)), c_loc(values(next(1), 1, 1)), &
                c_loc(values(1, next(2), 1)), c_loc(values(1, 1, next(3)))])
        end select
    end function

#undef ELEMENT
#undef TYPE_CODE
#undef FIELD_OF
