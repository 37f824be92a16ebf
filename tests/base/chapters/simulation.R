set.seed(2027)
n <- 30
x <- rep(seq(1, 10, length = 10), each = 3)
one <- function() {
  y <- 1 + 0.5 * x + rexp(n) - 1
  coef(lm(y ~ x))
}
b <- replicate(200, one())
dim(b)
rowMeans(b)
apply(b, 1, sd)
X <- cbind(1, x)
sqrt(diag(solve(crossprod(X))))
quantile(b[2, ], c(0.025, 0.975))
hist(b[2, ], breaks = 20, prob = TRUE, main = expression(hat(beta)[1]), xlab = "")
curve(dnorm(x, 0.5, sd(b[2, ])), add = TRUE)
abline(v = 0.5, col = 2)
covered <- numeric(100)
limits <- matrix(NA, 100, 2)
for (i in 1:100) {
  y <- rbinom(n, 1, plogis(-2 + 0.4 * x))
  limits[i, ] <- confint.default(glm(y ~ x, family = binomial))[2, ]
  covered[i] <- limits[i, 1] < 0.4 & 0.4 < limits[i, 2]
}
mean(covered)
table(covered)
plot(c(0, 1.5), c(1, 100), type = "n", xlab = "Slope", ylab = "Sample")
segments(limits[, 1], 1:100, limits[, 2], 1:100, col = ifelse(covered == 1, "grey", "red"))
counts <- rpois(n, exp(0.2 * x))
prop.table(table(counts > 3))
f <- replicate(100, summary(lm(sample(counts) ~ x))$fstat[1])
mean(f > summary(lm(counts ~ x))$fstat[1])
sapply(c(10, 20, 40), function(m) mean(rlnorm(m)))
paste0("b", 0:1, " = ", round(rowMeans(b), 2), collapse = ", ")
