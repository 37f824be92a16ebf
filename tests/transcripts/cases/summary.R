# print(), summary() and the fields of a fit, on plain formulas.
#: cars
fit <- lm(dist ~ speed, data = cars)
fit
summary(fit)
#: cars-values
fit <- lm(dist ~ speed, data = cars)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: mtcars
fit <- lm(mpg ~ wt + hp, mtcars)
fit
summary(fit)
#: mtcars-values
fit <- lm(mpg ~ wt + hp, mtcars)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: trees
fit <- lm(Volume ~ Girth + Height, data = trees)
fit
summary(fit)
#: trees-values
fit <- lm(Volume ~ Girth + Height, data = trees)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: iris
fit <- lm(Sepal.Length ~ Petal.Length + Species, data = iris)
fit
summary(fit)
#: iris-values
fit <- lm(Sepal.Length ~ Petal.Length + Species, data = iris)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: air
fit <- lm(Ozone ~ Solar.R + Wind + Temp, data = airquality)
fit
summary(fit)
#: air-values
fit <- lm(Ozone ~ Solar.R + Wind + Temp, data = airquality)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: swiss
fit <- lm(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, data = swiss)
fit
summary(fit)
#: swiss-values
fit <- lm(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, data = swiss)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: longley
fit <- lm(Employed ~ GNP.deflator + GNP + Unemployed + Armed.Forces + Population + Year, data = longley)
fit
summary(fit)
#: longley-values
fit <- lm(Employed ~ GNP.deflator + GNP + Unemployed + Armed.Forces + Population + Year, data = longley)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: penguins
fit <- lm(body_mass_g ~ flipper_length_mm + species + sex, data = penguins)
fit
summary(fit)
#: penguins-values
fit <- lm(body_mass_g ~ flipper_length_mm + species + sex, data = penguins)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: plants
fit <- lm(weight ~ group, data = PlantGrowth)
fit
summary(fit)
#: plants-values
fit <- lm(weight ~ group, data = PlantGrowth)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: weighted
fit <- lm(y ~ x + a, data = plots, weights = w)
fit
summary(fit)
#: weighted-values
fit <- lm(y ~ x + a, data = plots, weights = w)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: origin
fit <- lm(dist ~ 0 + speed, data = cars)
fit
summary(fit)
#: origin-values
fit <- lm(dist ~ 0 + speed, data = cars)
coef(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
head(resid(fit))
head(fitted(fit))
#: response-1e-12
plots$v <- plots$y * 1e-12
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e-12
plots$v <- plots$z * 1e-12
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e-7
plots$v <- plots$y * 1e-7
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e-7
plots$v <- plots$z * 1e-7
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e-4
plots$v <- plots$y * 1e-4
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e-4
plots$v <- plots$z * 1e-4
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e-2
plots$v <- plots$y * 1e-2
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e-2
plots$v <- plots$z * 1e-2
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e3
plots$v <- plots$y * 1e3
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e3
plots$v <- plots$z * 1e3
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e5
plots$v <- plots$y * 1e5
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e5
plots$v <- plots$z * 1e5
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e7
plots$v <- plots$y * 1e7
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e7
plots$v <- plots$z * 1e7
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: response-1e12
plots$v <- plots$y * 1e12
fit <- lm(v ~ x + z + b, data = plots)
fit
summary(fit)
confint(fit)
#: predictor-1e12
plots$v <- plots$z * 1e12
fit <- lm(y ~ v + w, data = plots)
fit
summary(fit)
coef(summary(fit))
#: faithful
summary(lm(eruptions ~ waiting, faithful))
#: women
summary(lm(weight ~ height, women))
#: savings
summary(lm(sr ~ pop15 + pop75 + dpi + ddpi, data = LifeCycleSavings))
#: no-stars
d <- data.frame(z = c(1.1, -2.3, 0.4, 0.9, -0.7, 1.9, -1.2, 0.3), x = 1:8)
summary(lm(z ~ 0 + x, data = d))
#: weak
summary(lm(w ~ x + k, data = plots))
#: intercept-only
fit <- lm(mpg ~ 1, data = mtcars)
fit
summary(fit)
#: no-coefficients
fit <- lm(mpg ~ 0, data = mtcars)
fit
summary(fit)
#: cell-means
summary(lm(weight ~ feed - 1, data = chickwts))
#: named-rows-few
few <- head(mtcars, 7)
summary(lm(mpg ~ wt + hp, data = few))
#: one-df
few <- head(trees, 3)
summary(lm(Volume ~ Girth, data = few))
#: zero-df
two <- head(women, 2)
summary(lm(weight ~ height, data = two))
#: one-missing
summary(lm(income ~ class + C, data = survey))
#: aliased
mtcars$both <- mtcars$wt + mtcars$qsec
fit <- lm(mpg ~ wt + qsec + both + hp, data = mtcars)
fit
summary(fit)
confint(fit)
coef(summary(fit))
vcov(fit)
#: aliased-constant
cars$one <- 1
summary(lm(dist ~ one + speed, data = cars))
#: more-columns-than-rows
few <- head(mtcars, 4)
summary(lm(mpg ~ wt + hp + qsec + drat + disp, data = few))
#: zero-weights
plots$v <- plots$k - 1
fit <- lm(y ~ x, data = plots, weights = v)
summary(fit)
nobs(fit)
head(fitted(fit))
#: digits
print(summary(lm(mpg ~ wt + qsec, data = mtcars)), digits = 6)
#: digits-few
print(summary(lm(Ozone ~ Wind, data = airquality)), digits = 3)
#: stars-off
print(summary(lm(mpg ~ wt + qsec, data = mtcars)), signif.stars = FALSE)
#: correlation
summary(lm(mpg ~ wt + qsec + hp, data = mtcars), correlation = TRUE)
#: long-call
summary(lm(mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb, data = mtcars, weights = wt))
#: wraps-at-80
mtcars$a_rather_long_column_name_that_pushes_the_table_past_the_edge <- mtcars$wt
summary(lm(mpg ~ a_rather_long_column_name_that_pushes_the_table_past_the_edge + hp, data = mtcars))
#: confint-level
fit <- lm(mpg ~ wt + hp, data = mtcars)
confint(fit, level = 0.99)
confint(fit, "wt", level = 0.9)
confint(fit, level = 0.975)
#: all-residuals
resid(lm(mpg ~ wt, data = mtcars))
#: fields
fit <- lm(mpg ~ wt + hp, data = mtcars)
fit$rank
fit$df.residual
fit$assign
fit$call
head(fit$model)
head(fit$effects, 3)
#: summary-fields
s <- summary(lm(mpg ~ wt + hp, data = mtcars))
s$adj.r.squared
s$fstatistic
s$df
s$cov.unscaled
s$aliased
#: short-field-names
fit <- lm(dist ~ speed, data = cars)
fit$coef
head(fit$resid)
head(fit$fitted)
fit$df
summary(fit)$coef
summary(fit)$r.sq
summary(fit)$fstat
#: accessors
fit <- lm(Ozone ~ Wind, data = airquality)
nobs(fit)
sigma(fit)
deviance(fit)
df.residual(fit)
coefficients(fit)
head(residuals(fit), 8)
head(fitted.values(fit))
