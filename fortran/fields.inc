! Included once for each ELEMENT.

    ! It has no address if it is empty or of a rank that no grid has.
    type(field) function FIELD_OF(values) result(found)
        ELEMENT, target :: values(..)
        integer(c_int64_t) :: i(3), next(3)
        found = field_at(sluice_extent_of(TYPE_CODE, shape(values, c_int64_t)), c_null_ptr)
        if (size(values, kind=c_int64_t) == 0) return
        select rank (values)
        rank (1)
            call find_corner(found, lbound(values, kind=c_int64_t), i, next)
            call measure(found, [c_loc(values(i(1))), c_loc(values(next(1)))])
        rank (2)
            call find_corner(found, lbound(values, kind=c_int64_t), i, next)
            call measure(found, [c_loc(values(i(1), i(2))), c_loc(values(next(1), i(2))), &
                c_loc(values(i(1), next(2)))])
        rank (3)
            call find_corner(found, lbound(values, kind=c_int64_t), i, next)
            call measure(found, [c_loc(values(i(1), i(2), i(3))), &
                c_loc(values(next(1), i(2), i(3))), c_loc(values(i(1), next(2), i(3))), &
                c_loc(values(i(1), i(2), next(3)))])
        end select
    end function

#undef ELEMENT
#undef TYPE_CODE
#undef FIELD_OF
