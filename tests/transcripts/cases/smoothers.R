# Local regression, and the diagnostic plots that print or return something.
#: loess
fit <- loess(dist ~ speed, cars)
summary(fit)
head(fitted(fit))
head(residuals(fit))
head(fit$x)
fit$enp
fit$pars$span
predict(fit, c(10, 30), se = TRUE)
predict(fit, data.frame(speed = c(3.95, 4, 12.5, NA)), se = TRUE)
head(predict(fit, se = TRUE)$se.fit)
line <- update(fit, span = 0.5, degree = 1)
anova(line, fit)
summary(loess(dist ~ speed, cars, enp.target = 5))
loess(dist ~ speed, cars, statistics = "exact")
#: loess-named-rows
fit <- loess(mpg ~ log(hp), mtcars, subset = cyl > 4, span = 0.9)
fit
head(fitted(fit), 3)
head(predict(fit), 3)
head(resid(fit), 3)
predict(fit, head(mtcars, 3))
#: loess-weights
fit <- loess(dist ~ speed, cars, weights = 1/speed)
fit
predict(fit, c(10, 20.5), se = TRUE)
fit <- update(fit, family = "symmetric")
fit
head(fit$robust)
predict(fit, c(10, 20.5), se = TRUE)
predict(update(fit, surface = "direct"), c(10, 28))
predict(update(fit, surface = "direct"), c(10, 28), se = TRUE)$se.fit
#: loess-several-predictors
new <- data.frame(Wind = c(5, 10, 25), Temp = c(70, 85, 80), Solar.R = 200)
fit <- loess(Ozone ~ Wind * Temp, airquality, na.action = na.exclude)
summary(fit)
fit$divisor
head(fitted(fit), 7)
predict(fit, new, se = TRUE)
predict(update(fit, normalize = FALSE), new)
predict(update(fit, degree = 0), new)
fit <- loess(Ozone ~ Wind + Temp + Solar.R, airquality, family = "sym", degree = 1, control = loess.control(surface = "direct"))
summary(fit)
predict(fit, new, se = TRUE)
#: lowess
head(lowess(cars)$y)
head(lowess(mtcars$wt, mtcars$mpg, f = 0.3)$y)
head(lowess(mtcars$wt, mtcars$mpg, 2, iter = 0, delta = 1)$y)
#: qqPlot
#+ car
set.seed(1)
qqPlot(lm(mpg ~ wt + hp, mtcars, weights = 1/disp))
runif(1)
qqPlot(lm(Ozone ~ Wind, airquality), id = list(n = 4), simulate = FALSE)
qqPlot(resid(lm(Ozone ~ Wind, airquality)))
qqPlot(lm(mpg ~ wt, mtcars, subset = cyl > 4))
qqPlot(mtcars$mpg)
qqPlot(airquality$Ozone, "chisq", df = 3)
qqPlot(~hp, data = mtcars)
#: influencePlot
#+ car
influencePlot(lm(Ozone ~ Wind + Temp, airquality, weights = Day))
influencePlot(glm(carb ~ wt + hp + factor(am), poisson, mtcars), id = list(n = 3))
#: curvature
#+ car
tests <- residualPlots(lm(Ozone ~ Wind + log(Temp) + factor(Month), airquality), plot = FALSE)
print(tests)
tests <- residualPlots(lm(mpg ~ poly(wt, 2) + hp * qsec, mtcars), plot = FALSE)
tests <- residualPlots(lm(mpg ~ wt + hp + qsec, mtcars), ~ . - hp, fitted = FALSE, plot = FALSE)
tests <- residualPlots(glm(carb ~ wt + log(hp) + factor(am), poisson, mtcars), plot = FALSE)
tests <- residualPlots(glm(low ~ lwt + age, binomial, data.frame(low = mtcars$vs, lwt = mtcars$wt, age = mtcars$drat)), plot = FALSE)
print(residualPlot(lm(mpg ~ wt + offset(qsec), mtcars)))
#: ellipses
#+ car
fit <- lm(mpg ~ hp + wt + qsec, mtcars)
print(confidenceEllipse(fit, segments = 4, draw = FALSE))
print(confidenceEllipse(fit, c(3, 4), levels = c(0.5, 0.9), Scheffe = TRUE, segments = 3, draw = FALSE))
print(confidenceEllipse(fit, vcov. = hccm, dfn = 1, segments = 3, draw = FALSE))
print(confidenceEllipse(glm(am ~ wt, binomial, mtcars), segments = 3, draw = FALSE))
print(confidenceEllipse(glm(mpg ~ wt + hp, Gamma, mtcars), chisq = TRUE, segments = 3, draw = FALSE))
#: termplot
termplot(lm(mpg ~ log(gear) + factor(am), mtcars), plot = FALSE, se = TRUE)
termplot(glm(carb ~ wt + poly(cyl, 2), poisson, mtcars), terms = 2, plot = FALSE)
