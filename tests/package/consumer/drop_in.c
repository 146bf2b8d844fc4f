#ifndef INTEGER
#define INTEGER int
#endif

void dgemm_(const char *, const char *, const INTEGER *, const INTEGER *, const INTEGER *,
            const double *, const double *, const INTEGER *, const double *, const INTEGER *,
            const double *, double *, const INTEGER *);

int main(void) {
    const INTEGER n = 2;
    double one = 1, zero = 0, a[] = {1, 2, 3, 4}, c[4];
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
    return !(c[0] == 7 && c[1] == 10 && c[2] == 15 && c[3] == 22);
}
