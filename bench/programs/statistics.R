# SPDX-License-Identifier: GPL-2.0-or-later
# Everyday statistics. R accumulates sums, means and variances in long double.
set.seed(1)
n <- 100000
answers <- numeric(7)
for (turn in seq_len(as.integer(commandArgs(TRUE)))) {
    x <- runif(n)
    y <- 2 * x + rnorm(n)
    table <- matrix(y, ncol = 20)
    walk <- 0
    for (value in y[1:20000]) {
        walk <- if (value > walk) walk + value / 8 else walk - 0.125
    }
    answers <- answers + c(
        sum(x * y) / n + mean(y), var(y) + cor(x, y), max(cumsum(y - 1)),
        sum(colMeans(table)) + sd(rowSums(table)) + sum(cov(table)),
        median(y) + sort(x)[n / 4], coef(lm(y[1:5000] ~ x[1:5000]))[[2]], walk)
}
# The linear model's last digits depend on the BLAS.
cat(sprintf("%.10g", answers), sep = "\n")
