#+ nlme
# R's optimiser stops after about six digits, so most estimated correlations are printed with fewer.

#: a time series
fit <- gls(Employed ~ GNP + Population, correlation = corAR1(0.5, form = ~Year), data = longley)
summary(fit)
fit$call
anova(fit)
anova(fit, type = "marginal")
print(intervals(fit, 0.9, which = "coef"), digits = 5)
print(intervals(update(fit, method = "ML"), which = "var-cov"), digits = 2)
logLik(fit)
logLik(fit, REML = FALSE)
BIC(fit)
fit$modelStruct$corStruct
coef(fit$modelStruct$corStruct, unconstrained = FALSE)

#: independent errors
fit <- gls(mpg ~ wt * factor(cyl) + hp + qsec + drat + disp + poly(carb, 2), mtcars, method = "ML")
fit
summary(fit)
intervals(fit)
anova(fit)
anova(fit, type = "m")
anova(fit, Terms = c("hp", "factor(cyl)"))
Anova(fit)
Anova(fit, type = 3)
summary(gls(mpg ~ 1, mtcars))
summary(gls(mpg ~ 0 + wt + hp, mtcars))
gls(Volume ~ ., trees)

#: a known correlation
fit <- gls(Employed ~ GNP + Population, longley, corAR1(0.4, ~Year, fixed = TRUE))
fit
intervals(fit)
intervals(fit)$sigma
intervals(fit)$coef
coef(summary(fit))
summary(fit)$corBeta
summary(fit)$residuals
vcov(fit)
confint(fit)
coeftest(fit)
coefci(fit)
linearHypothesis(fit, "GNP = 0.05")
anova(fit, Terms = 2)
anova(fit, L = c(0, 1, -1))
anova(fit, L = c(GNP = 1))
fitted(fit)
resid(fit)
resid(fit, type = "p")
resid(fit, type = "n")
predict(fit)
predict(fit, data.frame(GNP = c(300, 400), Population = 115))
fit$dims

#: all of longley
summary(gls(Employed ~ ., longley, corAR1(-0.3, fixed = TRUE)))

#: gaps and missing values
fit <- gls(Ozone ~ Wind + Temp, airquality, corAR1(0.2, ~Day | Month, TRUE), na.action = na.exclude)
summary(fit)
head(resid(fit, type = "normalized"), 12)
print(coef(update(fit, correlation = corAR1(form = ~Day | Month))), digits = 4)

#: unbalanced groups
fit <- gls(mpg ~ wt + hp, mtcars, corCompSymm(form = ~1 | cyl))
print(intervals(fit), digits = 2)
known <- update(fit, correlation = corCompSymm(0.3, ~1 | cyl/am, fixed = TRUE))
summary(known)
resid(gls(weight ~ 1, PlantGrowth, corCompSymm(0.2, ~1 | group, fixed = TRUE)), type = "n")

#: variances
fit <- gls(mpg ~ wt, mtcars, corAR1(0.3, fixed = TRUE), weights = ~hp, subset = hp > 150)
fit
summary(fit)
fit$call
resid(fit, type = "pearson")
resid(fit, type = "normalized")
summary(gls(dist ~ speed, cars, weights = varFixed(~speed)))
update(fit, weights = NULL, correlation = NULL)

#: comparisons
full <- gls(Employed ~ GNP + Population, longley, corAR1(form = ~Year), method = "ML")
plain <- update(full, correlation = NULL)
small <- update(full, . ~ . - GNP)
anova(full, plain)
anova(plain, full, small)
anova(full, plain, test = FALSE)
anova(plain, small)
lrtest(full, plain)
AIC(full, plain)
reml <- update(full, method = "REML")
ols <- lm(Employed ~ GNP + Population, longley)
anova(reml, ols)
anova(full, ols)
independent <- update(reml, correlation = NULL)
BIC(reml, independent)
