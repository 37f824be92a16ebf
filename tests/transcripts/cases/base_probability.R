#: draws
set.seed(3)
rbinom(6, c(1, 10, 0, 50, 7, 100), c(0.5, 0.9, 0.3, 0.2, 1, 0.01))
rpois(8, c(0, 0.5, 9.9, 10, 40, 3, 1000, 12))
rexp(5, c(1, 2, 3, 4, 5))
rlnorm(3, 1, c(1, 0, 2))
rlogis(3, 1, c(1, 0, 2))
rweibull(3, 2, 5)
rcauchy(3, 1, 2)
runif(1)
#: chisq-tables
chisq.test(table(mtcars$am, mtcars$vs), correct = FALSE)
r <- chisq.test(table(mtcars$cyl, mtcars$gear))
r
r$observed
r$expected
r$residuals
r$stdres
#: chisq-factors
r <- chisq.test(mtcars$am, mtcars$vs)
r
r$observed
r$expected
#: chisq-matrix
r <- chisq.test(matrix(c(12, 5, 7, 9), 2))
r
r$expected
r$stdres
chisq.test(matrix(c(10, 10, 20, 20), 2))
#: chisq-fit
r <- chisq.test(table(mtcars$cyl), p = c(1, 1, 2), rescale.p = TRUE)
r
r$expected
r$stdres
chisq.test(c(20, 30, 50))$residuals
#: var-test
var.test(mtcars$mpg, mtcars$qsec, ratio = 4, alternative = "greater")
var.test(mpg ~ am, data = mtcars, alternative = "less", conf.level = 0.9)
var.test(len ~ supp, data = ToothGrowth, subset = ToothGrowth$dose > 0.5)
