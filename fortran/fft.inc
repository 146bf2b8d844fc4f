! Included once for each PRECISION.

    subroutine IN_PLACE(context, direction, values, stat)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        complex(PRECISION), intent(inout), target :: values(..)
        integer, intent(out), optional :: stat
        call settle(transform(context, direction, field_of(values), field_of(values)), stat)
    end subroutine

    subroutine COMPLEX_TO_COMPLEX(context, direction, in, out, stat)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        complex(PRECISION), intent(in), target :: in(..)
        complex(PRECISION), intent(inout), target :: out(..)
        integer, intent(out), optional :: stat
        call settle(transform(context, direction, field_of(in), field_of(out)), stat)
    end subroutine

    subroutine REAL_TO_COMPLEX(context, direction, in, out, stat)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        real(PRECISION), intent(in), target :: in(..)
        complex(PRECISION), intent(inout), target :: out(..)
        integer, intent(out), optional :: stat
        call settle(transform(context, direction, field_of(in), field_of(out)), stat)
    end subroutine

    subroutine COMPLEX_TO_REAL(context, direction, in, out, stat)
        type(sluice_context), intent(in) :: context
        integer(c_int), intent(in) :: direction
        complex(PRECISION), intent(in), target :: in(..)
        real(PRECISION), intent(inout), target :: out(..)
        integer, intent(out), optional :: stat
        call settle(transform(context, direction, field_of(in), field_of(out)), stat)
    end subroutine

#undef PRECISION
#undef IN_PLACE
#undef COMPLEX_TO_COMPLEX
#undef REAL_TO_COMPLEX
#undef COMPLEX_TO_REAL
