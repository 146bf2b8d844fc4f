% Checks Octave's products and factorisations against sums that use no BLAS.
rand("seed", 1);
product = @(a, b) squeeze(sum(a .* permute(b, [3 1 2]), 2));
a = floor(9 * rand(70, 50)) - 4;
b = floor(9 * rand(50, 60)) - 4;
z = a + 1i * flipud(a);
positive = product(a', a);
assert(a * b, product(a, b));
assert(single(a) * single(b), single(product(a, b)));
assert(a' * a, positive);
assert(z' * z, product(z', z));
factor = chol(positive);
assert(product(factor', factor), positive, 1e-9);
[lower, upper, order] = lu(a, "vector");
assert(product(lower, upper), a(order, :), 1e-9);
positive(30, 30) = -1;
[~, minor] = chol(positive);
assert(minor, 30);
