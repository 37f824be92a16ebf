# Generalised linear models, on the bundled sets.
#: logistic
fit <- glm(am ~ wt + hp, family = binomial, data = mtcars)
fit
summary(fit)
#: logistic-positional
summary(glm(vs ~ mpg, binomial, mtcars))
#: factor-response
summary(glm(sex ~ body_mass_g + bill_depth_mm + species, family = binomial(), data = penguins))
#: logical-response
summary(glm(I(mpg > 20) ~ qsec, family = binomial, data = mtcars))
#: poisson
fit <- glm(breaks ~ wool * tension, family = poisson, data = warpbreaks)
fit
summary(fit)
#: poisson-links
glm(count ~ spray, family = poisson(link = "sqrt"), data = InsectSprays)
glm(count ~ spray, family = poisson(link = "identity"), data = InsectSprays)
#: gaussian
fit <- glm(dist ~ speed, data = cars)
fit
summary(fit)
logLik(fit)
#: gaussian-log
summary(glm(Volume ~ log(Girth) + log(Height), family = gaussian(link = "log"), data = trees))
#: gamma
fit <- glm(Volume ~ Girth + Height, family = Gamma, data = trees)
summary(fit)
logLik(fit)
#: gamma-log
fit <- glm(Ozone ~ Wind + Temp, family = Gamma(link = "log"), data = airquality)
summary(fit)
drop1(fit, test = "Chisq")
#: inverse-gaussian
summary(glm(Volume ~ log(Girth), family = inverse.gaussian(link = "log"), data = trees))
#: quasi
summary(glm(breaks ~ tension, family = quasi(link = "log", variance = "mu^2"), data = warpbreaks))
#: families
binomial()
poisson(link = "sqrt")
family(glm(dist ~ speed, Gamma, cars))
#: no-intercept
summary(glm(count ~ 0 + spray, family = poisson, data = InsectSprays))
#: only-intercept
summary(glm(am ~ 1, family = binomial, data = mtcars))
#: aliased
summary(glm(carb ~ wt + I(2 * wt) + hp, family = poisson, data = mtcars))
#: known-dispersion
summary(glm(breaks ~ wool, family = poisson, data = warpbreaks), dispersion = 4)
#: correlation
summary(glm(am ~ wt + hp, binomial, mtcars), correlation = TRUE)
#: control
glm(am ~ wt, binomial, mtcars, start = c(5, -2), control = list(epsilon = 1e-12, maxit = 50))$iter
#: fields
fit <- glm(am ~ wt, binomial, mtcars)
names(fit)
names(summary(fit))
fit$deviance
fit$null.deviance
fit$df.null
fit$aic
fit$converged
head(fit$linear.predictors)
head(fit$weights)
head(fit$prior.weights)
summary(fit)$dispersion
coef(summary(fit))
vcov(fit)
#: residuals
fit <- glm(breaks ~ wool + tension, poisson, warpbreaks)
head(resid(fit))
head(resid(fit, type = "pearson"))
head(resid(fit, type = "working"))
head(resid(fit, type = "response"))
head(resid(fit, type = "partial"))
head(fitted(fit))
#: predict
fit <- glm(am ~ wt + hp, binomial, mtcars)
new <- data.frame(wt = c(2.5, 3.2), hp = c(110, 150))
predict(fit, new)
predict(fit, new, type = "response")
predict(fit, new, type = "response", se.fit = TRUE)
predict(fit, new, se.fit = TRUE)$se.fit
#: profile-intervals-poisson
fit <- glm(breaks ~ wool + tension, poisson, warpbreaks)
exp(confint(fit, level = 0.9))
confint(fit, "woolB")
#: anova-pair
small <- glm(breaks ~ wool, poisson, warpbreaks)
large <- update(small, . ~ . * tension)
anova(small, large, test = "Chisq")
anova(small, large, test = "LRT")
AIC(small, large)
BIC(small, large)
lrtest(small, large)
waldtest(small, large)
#: anova-F
anova(glm(Volume ~ Girth, Gamma("log"), trees), glm(Volume ~ Girth + Height, Gamma("log"), trees), test = "F")
#: influence
fit <- glm(carb ~ wt + hp, poisson, mtcars)
head(hatvalues(fit))
head(rstandard(fit))
head(rstandard(fit, type = "pearson"))
head(rstudent(fit))
head(cooks.distance(fit))
head(dffits(fit))
head(dfbetas(fit))
outlierTest(fit)
#: sandwich
fit <- glm(carb ~ wt + hp, poisson, mtcars)
coeftest(fit)
coeftest(fit, vcov = vcovHC(fit, type = "HC0"))
vcovCL(fit, cluster = mtcars$gear)
#: broom
fit <- glm(am ~ wt, binomial, mtcars)
as.data.frame(tidy(fit, exponentiate = TRUE))
as.data.frame(glance(fit))
#: exclude
fit <- glm(Ozone ~ Wind, poisson, airquality, na.action = na.exclude)
fit
head(fitted(fit))
head(resid(fit))
#: simulate
set.seed(4)
head(simulate(glm(breaks ~ wool, poisson, warpbreaks), 2))
#: counts-of-trials
fit <- glm(cbind(carb, 8 - carb) ~ wt + offset(log(qsec)), binomial("probit"), mtcars, weights = gear)
summary(fit)
anova(fit, test = "Rao")
confint(fit)
BIC(fit)
#: proportions
fit <- glm(carb/8 ~ wt, binomial("cloglog"), mtcars, weights = 0 * wt + 8)
fit
confint.default(fit)
glm(carb/8 ~ wt, binomial("cauchit"), mtcars, weights = 0 * wt + 8)
#: overdispersed
fit <- glm(breaks ~ wool * tension, quasipoisson, warpbreaks)
summary(fit)
anova(fit)
drop1(fit, test = "F")
drop1(fit, test = "Rao")
Anova(fit)
Anova(fit, type = 3, test.statistic = "F")
confint(fit)
head(rstudent(fit))
#: selection
fit <- step(glm(sex ~ bill_length_mm + bill_depth_mm + island + year, binomial, na.omit(penguins)))
fit$anova
add1(fit, ~ . + species + body_mass_g, test = "LRT")
Anova(fit, test.statistic = "Wald")
linearHypothesis(fit, "bill_length_mm = bill_depth_mm")
vif(fit)
as.data.frame(tidy(fit, conf.int = TRUE, exponentiate = TRUE))
as.data.frame(tidy(anova(fit)))
#: augmented
fit <- glm(am ~ wt, binomial, mtcars)
as.data.frame(head(augment(fit, type.predict = "response", type.residuals = "pearson"), 3))
fit$R
head(fit$effects)
predict(fit, head(mtcars, 2), type = "terms", se.fit = TRUE)
#: estimated-theta
fit <- glm.nb(breaks ~ wool + tension, warpbreaks)
summary(fit)
anova(update(fit, . ~ wool), fit)
confint(fit)
AIC(fit)
drop1(fit, test = "Chisq")
summary(glm(breaks ~ wool, negative.binomial(2), warpbreaks))
#: tests-of-least-squares
fit <- lm(mpg ~ wt + hp + qsec, mtcars)
lrtest(fit, "hp")
waldtest(fit, . ~ . - hp, 2, vcov = vcovHC, test = "Chisq")
#: draws
set.seed(1)
simulate(glm(am ~ wt, binomial, mtcars), 2)
simulate(glm(count ~ spray, poisson, InsectSprays), 8)
simulate(glm(carb ~ wt, poisson, mtcars))
#: separated
summary(glm(am ~ factor(gear), binomial, mtcars))
