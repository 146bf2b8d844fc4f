! Between Fortran's values and C's. None of this is public in `sluice`.
module sluice_conversions
    use, intrinsic :: iso_c_binding
    implicit none

    type, bind(c) :: c_scalar
        real(c_double) :: re, im
    end type

contains

    ! Sizes are class(*) because a generic for each integer kind could not be passed a(i, j).
    integer(c_int64_t) function whole(number)
        class(*), intent(in) :: number
        select type (number)
        type is (integer(c_int32_t))
            whole = number
        type is (integer(c_int64_t))
            whole = number
        class default
            error stop 'sluice: a size or an index is not an integer of 32 or 64 bits'
        end select
    end function

    function wholes(numbers)
        class(*), intent(in) :: numbers(:)
        integer(c_int64_t) :: wholes(size(numbers))
        select type (numbers)
        type is (integer(c_int32_t))
            wholes = numbers
        type is (integer(c_int64_t))
            wholes = numbers
        class default
            error stop 'sluice: an array of sizes or indices is not of integers of 32 or 64 bits'
        end select
    end function

    subroutine set_whole(number, value)
        class(*), intent(inout) :: number
        integer(c_int64_t), intent(in) :: value
        select type (number)
        type is (integer(c_int32_t))
            number = int(value, c_int32_t)
        type is (integer(c_int64_t))
            number = value
        class default
            error stop 'sluice: info or a pivot is not an integer of 32 or 64 bits'
        end select
    end subroutine

    type(c_scalar) function scalar(number)
        class(*), intent(in) :: number
        select type (number)
        type is (real(c_float))
            scalar = c_scalar(number, 0)
        type is (real(c_double))
            scalar = c_scalar(number, 0)
        type is (complex(c_float))
            scalar = c_scalar(real(number), aimag(number))
        type is (complex(c_double))
            scalar = c_scalar(real(number), aimag(number))
        type is (integer)
            scalar = c_scalar(number, 0)
        class default
            error stop 'sluice: alpha or beta is not a number of single or double precision'
        end select
    end function

    ! CBLAS numbers the choices of an option from `first`. C refuses the -1 of any other letter.
    pure integer(c_int) function option(word, letters, first)
        character(*), intent(in) :: word, letters
        integer, intent(in) :: first
        character :: letter
        letter = word
        if (lge(letter, 'a')) letter = achar(iachar(letter) - 32)
        option = -1
        if (index(letters, letter) > 0) option = int(first + index(letters, letter) - 1, c_int)
    end function

    pure integer(c_int) function trans_of(word)
        character(*), intent(in) :: word
        trans_of = option(word, 'NTC', 111)
    end function

    pure integer(c_int) function uplo_of(word)
        character(*), intent(in) :: word
        uplo_of = option(word, 'UL', 121)
    end function

    pure integer(c_int) function diag_of(word)
        character(*), intent(in) :: word
        diag_of = option(word, 'NU', 131)
    end function

    pure integer(c_int) function side_of(word)
        character(*), intent(in) :: word
        side_of = option(word, 'LR', 141)
    end function

    ! A subroutine, since gfortran shares the length of a function's string among threads.
    subroutine copy_text(from, text)
        type(c_ptr), intent(in) :: from
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        interface
            integer(c_size_t) function strlen(text) bind(c)
                import
                type(c_ptr), value :: text
            end function
        end interface
        if (c_associated(from)) then
            call c_f_pointer(from, letters, [strlen(from)])
            allocate (character(size(letters)) :: text)
            text = transfer(letters, text)
        else
            text = ''
        end if
    end subroutine
end module
