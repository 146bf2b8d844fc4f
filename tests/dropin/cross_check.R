# Checks R's products and factorisations against sums that use no BLAS.
set.seed(1)
product <- function(a, b) apply(b, 2, function(column) colSums(t(a) * column))
a <- matrix(as.double(sample(-4:4, 70 * 50, TRUE)), 70)
b <- matrix(as.double(sample(-4:4, 50 * 60, TRUE)), 50)
positive <- product(t(a), a)
factor <- chol(positive)
stopifnot(
    a %*% b == product(a, b),
    (a * 1i) %*% (b + 2i) == product(a * 1i, b + 2i),
    crossprod(a) == positive,
    all.equal(product(t(factor), factor), positive),
    all.equal(backsolve(factor, product(factor, b)), b),
    all.equal(c(determinant(positive)$modulus), 2 * sum(log(diag(factor)))),
    grepl("order 1", try(chol(-positive), silent = TRUE))
)
