#: cv_gaussian
#+ boot
cv.glm(mtcars, glm(mpg ~ poly(wt, 3) * factor(am) + scale(hp), data = mtcars))$delta
cv.glm(mtcars, glm(mpg ~ wt + I(2 * wt) + offset(qsec / 3), data = mtcars, weights = carb - 1))$delta
cv.glm(mtcars, glm(mpg ~ ., data = mtcars))$delta
set.seed(2)
fit <- glm(mpg ~ poly(wt, 2) + factor(cyl), data = mtcars, weights = hp)
folded <- cv.glm(mtcars, fit, K = 7)
folded$call
folded$K
folded$delta
cv.glm(mtcars, fit, K = 16)$delta
cv.glm(mtcars, fit, function(y, p) mean(sqrt((y - p)^2)))$delta
runif(1)

#: cv_terms_that_learn
#+ boot
#+ splines
cv.glm(cars, glm(dist ~ ns(speed, df = 3), data = cars))$delta
cv.glm(mtcars, glm(mpg ~ poly(wt, 2) - 1, data = mtcars))$delta
cv.glm(mtcars, glm(mpg ~ scale(wt):hp, data = mtcars))$delta
set.seed(3)
cv.glm(mtcars, glm(mpg ~ bs(wt, df = 4), data = mtcars, weights = hp), K = 4)$delta

#: cv_families
#+ boot
#+ MASS
fit <- glm(am ~ wt, family = binomial, data = mtcars)
cv.glm(mtcars, fit)$delta
set.seed(4)
cv.glm(mtcars, fit, function(r, p) mean((r - p)^2 > 0.25), 8)$delta
cv.glm(mtcars, glm(cbind(carb, gear) ~ poly(wt, 2), family = binomial("probit"), data = mtcars), K = 5)$delta
cv.glm(mtcars, glm(carb ~ wt + offset(log(gear)), family = poisson, data = mtcars, weights = cyl))$delta
cv.glm(mtcars, glm(mpg ~ wt + factor(cyl), family = Gamma("log"), data = mtcars), K = 4)$delta
cv.glm(warpbreaks, glm.nb(breaks ~ wool + tension, data = warpbreaks), K = 6)$delta

#: boot_coefficients
#+ boot
#+ broom
slopes <- function(d, i) coef(lm(mpg ~ wt + hp, data = d, subset = i))
set.seed(1)
draws <- boot(mtcars, slopes, R = 99)
draws
print(draws, digits = 3)
draws$t0
as.data.frame(tidy(draws, conf.int = TRUE, conf.level = 0.9))
boot.ci(draws, index = 2)
boot.ci(draws, conf = c(0.8, 0.9), type = c("bca", "norm"), index = 3)
boot.ci(draws, index = 2)$normal
boot.ci(draws, index = 2, conf = c(0.8, 0.9))$bca
few <- boot(mtcars, slopes, 20)
boot.ci(few, 0.6, "bca", 2)$bca
runif(1)

#: boot_schemes
#+ boot
spread <- function(d, i) sigma(lm(mpg ~ 1, data = d, subset = i))
set.seed(2)
draws <- boot(mtcars, spread, 60, strata = mtcars$carb)
draws
boot.ci(draws, 0.7, "bca")$bca
boot.ci(boot(mtcars, spread, 20, strata = mtcars$cyl), 0.6, "bca")$bca
boot(mtcars, spread, 9, sim = "balanced", strata = mtcars$carb)
boot(mtcars, spread, 9, simple = TRUE, strata = mtcars$carb)
boot(mtcars, spread, 9, simple = TRUE)
places <- function(d, i) i
boot(c(2, 4, 6, 8), places, 3, sim = "permutation")
boot(c(2, 4, 6, 8, 9), places, 3, "permutation", strata = c(2, 1, 2, 3, 2))$t
runif(1)

#: boot_weights_and_arguments
#+ boot
moment <- function(x, w, power) mean(w * x^power) / mean(w)
set.seed(3)
draws <- boot(cars$dist, moment, 199, stype = "w", power = 2)
draws
boot.ci(draws, 0.9, power = 2)
boot.ci(boot(cars$dist, moment, 99, stype = "f", power = 0.5), 0.8, "bca", power = 0.5)$bca
average <- function(x) mean(x)
normal <- function(x, p) rnorm(length(x), p)
drawn <- boot(cars$dist, average, 99, sim = "parametric", ran.gen = normal, mle = 43)
drawn
boot.ci(drawn, type = c("norm", "basic", "perc"))

#: boot_studentized
#+ boot
both <- function(d, i) c(mean(fitted(lm(dist ~ 1, d, subset = i))), vcov(lm(dist ~ 1, d, subset = i)))
root <- function(x) sqrt(x)
slope <- function(x) 0.5 / sqrt(x)
square <- function(x) x^2
set.seed(4)
draws <- boot(cars, both, 120)
boot.ci(draws, conf = c(0.8, 0.95, 0.999))
boot.ci(draws, h = root, hdot = slope, hinv = square)
boot.ci(draws, type = "norm", h = root)
boot.ci(draws, type = c("norm", "stud"), var.t0 = 20)
