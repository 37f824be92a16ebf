# Analysis of variance, prediction, model choice and robust errors. Tibbles are compared as data frames.
#: anova-cars
anova(lm(dist ~ speed, data = cars))
#: drop1-cars
drop1(lm(dist ~ speed, data = cars), test = "F")
#: criteria-cars
fit <- lm(dist ~ speed, data = cars)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-mtcars
anova(lm(mpg ~ wt + hp, mtcars))
#: drop1-mtcars
drop1(lm(mpg ~ wt + hp, mtcars), test = "F")
#: criteria-mtcars
fit <- lm(mpg ~ wt + hp, mtcars)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-trees
anova(lm(Volume ~ Girth + Height, data = trees))
#: drop1-trees
drop1(lm(Volume ~ Girth + Height, data = trees), test = "F")
#: criteria-trees
fit <- lm(Volume ~ Girth + Height, data = trees)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-iris
anova(lm(Sepal.Length ~ Petal.Length + Species, data = iris))
#: drop1-iris
drop1(lm(Sepal.Length ~ Petal.Length + Species, data = iris), test = "F")
#: criteria-iris
fit <- lm(Sepal.Length ~ Petal.Length + Species, data = iris)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-air
anova(lm(Ozone ~ Solar.R + Wind + Temp, data = airquality))
#: drop1-air
drop1(lm(Ozone ~ Solar.R + Wind + Temp, data = airquality), test = "F")
#: criteria-air
fit <- lm(Ozone ~ Solar.R + Wind + Temp, data = airquality)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-swiss
anova(lm(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, data = swiss))
#: drop1-swiss
drop1(lm(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, data = swiss), test = "F")
#: criteria-swiss
fit <- lm(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, data = swiss)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-longley
anova(lm(Employed ~ GNP.deflator + GNP + Unemployed + Armed.Forces + Population + Year, data = longley))
#: drop1-longley
drop1(lm(Employed ~ GNP.deflator + GNP + Unemployed + Armed.Forces + Population + Year, data = longley), test = "F")
#: criteria-longley
fit <- lm(Employed ~ GNP.deflator + GNP + Unemployed + Armed.Forces + Population + Year, data = longley)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-penguins
anova(lm(body_mass_g ~ flipper_length_mm + species + sex, data = penguins))
#: drop1-penguins
drop1(lm(body_mass_g ~ flipper_length_mm + species + sex, data = penguins), test = "F")
#: criteria-penguins
fit <- lm(body_mass_g ~ flipper_length_mm + species + sex, data = penguins)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-plants
anova(lm(weight ~ group, data = PlantGrowth))
#: drop1-plants
drop1(lm(weight ~ group, data = PlantGrowth), test = "F")
#: criteria-plants
fit <- lm(weight ~ group, data = PlantGrowth)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-weighted
anova(lm(y ~ x + a, data = plots, weights = w))
#: drop1-weighted
drop1(lm(y ~ x + a, data = plots, weights = w), test = "F")
#: criteria-weighted
fit <- lm(y ~ x + a, data = plots, weights = w)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-origin
anova(lm(dist ~ 0 + speed, data = cars))
#: drop1-origin
drop1(lm(dist ~ 0 + speed, data = cars), test = "F")
#: criteria-origin
fit <- lm(dist ~ 0 + speed, data = cars)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-cross
anova(lm(y ~ x * a + b, data = plots))
#: drop1-cross
drop1(lm(y ~ x * a + b, data = plots), test = "F")
#: criteria-cross
fit <- lm(y ~ x * a + b, data = plots)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-teeth
anova(lm(len ~ supp * factor(dose), data = ToothGrowth))
#: drop1-teeth
drop1(lm(len ~ supp * factor(dose), data = ToothGrowth), test = "F")
#: criteria-teeth
fit <- lm(len ~ supp * factor(dose), data = ToothGrowth)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-empty-cell
anova(lm(body_mass_g ~ species * island, data = penguins))
#: drop1-empty-cell
drop1(lm(body_mass_g ~ species * island, data = penguins), test = "F")
#: criteria-empty-cell
fit <- lm(body_mass_g ~ species * island, data = penguins)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-poly
anova(lm(dist ~ poly(speed, 3), data = cars))
#: drop1-poly
drop1(lm(dist ~ poly(speed, 3), data = cars), test = "F")
#: criteria-poly
fit <- lm(dist ~ poly(speed, 3), data = cars)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-offset
anova(lm(y ~ x + a + offset(0.2 * z), data = plots))
#: drop1-offset
drop1(lm(y ~ x + a + offset(0.2 * z), data = plots), test = "F")
#: criteria-offset
fit <- lm(y ~ x + a + offset(0.2 * z), data = plots)
logLik(fit)
AIC(fit)
BIC(fit)
extractAIC(fit)
#: anova-two
anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp + qsec, mtcars))
#: anova-three
anova(lm(y ~ 1, plots), lm(y ~ x + a, plots), lm(y ~ x * a, plots))
#: anova-larger-first
anova(lm(y ~ x * b, plots), lm(y ~ x, plots))
#: anova-long-formula
anova(lm(mpg ~ wt, mtcars), lm(mpg ~ ., mtcars))
#: anova-lack-of-fit
anova(lm(dist ~ speed, cars), lm(dist ~ factor(speed), cars))
#: anova-chisq
anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars), test = "Chisq")
#: anova-intercept-only
anova(lm(mpg ~ 1, mtcars))
#: aic-table
small <- lm(mpg ~ wt, mtcars)
large <- lm(mpg ~ wt + hp, mtcars)
AIC(small, large)
BIC(small, large)
#: drop1-plain
drop1(lm(y ~ x * a + z, plots))
#: add1
add1(lm(mpg ~ wt, mtcars), scope = ~ . + hp + qsec + factor(cyl), test = "F")
#: update-drop
fit <- lm(mpg ~ wt + hp + qsec, data = mtcars)
summary(update(fit, ~ . - hp))
#: update-add
fit <- lm(y ~ x + a, data = plots)
update(fit, . ~ . + x:a)
#: update-response
fit <- lm(Volume ~ ., data = trees)
update(fit, log(.) ~ .)
#: update-subset
fit <- lm(dist ~ speed, data = cars)
summary(update(fit, subset = -49))
#: step-backward
step(lm(mpg ~ ., data = mtcars))
#: step-bic
summary(step(lm(Fertility ~ ., data = swiss), k = log(47), trace = 0))
#: step-forward
step(lm(mpg ~ 1, data = mtcars), scope = ~ wt + hp + qsec + factor(cyl) + am, direction = "forward")
#: step-both
step(lm(y ~ x, data = plots), scope = list(lower = ~ x, upper = ~ (x + z + a + b)^2), direction = "both")
#: step-path
step(lm(y ~ x * a + z + w + g, data = plots), trace = 0)$anova
#: aov
fit <- aov(weight ~ group, data = PlantGrowth)
fit
summary(fit)
coef(fit)
#: aov-two-way
fit <- aov(breaks ~ wool * tension, data = warpbreaks)
fit
summary(fit)
#: aov-missing
summary(aov(body_mass_g ~ species + sex, data = penguins))
#: aov-as-lm
summary.lm(aov(count ~ spray, data = InsectSprays))
#: tukey
TukeyHSD(aov(weight ~ feed, data = chickwts))
#: tukey-two-way
TukeyHSD(aov(breaks ~ wool + tension, data = warpbreaks), "tension", conf.level = 0.9)
#: tukey-interaction
TukeyHSD(aov(len ~ supp * factor(dose), data = ToothGrowth))
#: predict
fit <- lm(dist ~ speed, cars)
predict(fit, data.frame(speed = c(10, 15.5, 21)))
head(predict(fit))
#: predict-confidence
predict(lm(mpg ~ wt + hp, mtcars), newdata = data.frame(wt = c(2.5, 3), hp = 110), interval = "confidence")
#: predict-prediction
predict(lm(mpg ~ wt + hp, mtcars), head(mtcars, 3), interval = "prediction", level = 0.99)
#: predict-short-option
predict(lm(dist ~ speed, cars), list(speed = 12), interval = "pred")
#: predict-own-rows
head(predict(lm(Ozone ~ Wind, airquality), interval = "confidence"))
#: predict-se
predict(lm(dist ~ speed, cars), data.frame(speed = c(10, 20)), se.fit = TRUE)
#: predict-se-interval
p <- predict(lm(dist ~ speed, cars), data.frame(speed = c(10, 20)), se.fit = TRUE, interval = "conf")
p$fit
p$se.fit
p$df
#: predict-missing
predict(lm(Ozone ~ Solar.R + Wind, airquality), head(airquality), interval = "prediction")
#: predict-factors
predict(lm(y ~ x * a + soil + o + wet, plots), data.frame(x = 4, a = c("hi", "lo"), soil = "sand", o = "M", wet = TRUE), interval = "confidence")
#: predict-factor-call
predict(lm(mpg ~ factor(cyl) + wt, mtcars), data.frame(cyl = 6, wt = 3))
#: predict-poly
predict(lm(dist ~ poly(speed, 3), cars), data.frame(speed = c(5, 30)), interval = "prediction")
#: predict-scale
predict(lm(mpg ~ scale(wt) + log(hp), mtcars), data.frame(wt = 3, hp = 100))
#: predict-splines
predict(lm(y ~ bs(x, df = 5) + ns(z, df = 3), plots), data.frame(x = c(0.5, 5, 10), z = c(10, 50, 90)))
#: predict-offset
predict(lm(y ~ x + offset(0.2 * z), plots), data.frame(x = 3, z = c(40, 60)))
#: predict-weights
predict(lm(y ~ x, plots, weights = w), data.frame(x = c(2, 7)), interval = "prediction", weights = c(1, 4))
#: predict-back-transformed
exp(predict(lm(log(Volume) ~ log(Girth), trees), data.frame(Girth = 12), interval = "prediction"))
#: predict-terms
head(predict(lm(y ~ x + a, plots), type = "terms"))
#: vif
vif(lm(mpg ~ wt + hp + disp, mtcars))
#: vif-factors
vif(lm(body_mass_g ~ flipper_length_mm + species + sex, penguins))
#: alias
mtcars$both <- mtcars$wt + 2 * mtcars$qsec
alias(lm(mpg ~ wt + qsec + both, mtcars))
#: type-2
Anova(lm(y ~ x * a + b, plots))
#: type-3
Anova(lm(y ~ a * b, plots, contrasts = list(a = "contr.sum", b = "contr.sum")), type = 3)
#: hypothesis
linearHypothesis(lm(mpg ~ wt + hp + qsec, mtcars), c("hp = 0", "qsec = 0"))
#: hypothesis-combination
linearHypothesis(lm(Volume ~ Girth + Height, trees), "Girth - 2 * Height = 4")
#: robust
fit <- lm(dist ~ speed, cars)
vcovHC(fit)
coeftest(fit, vcov = vcovHC(fit, type = "HC1"))
#: robust-weighted
fit <- lm(y ~ x + a, plots, weights = w)
coeftest(fit)
vcovHC(fit, type = "HC0")
vcovHC(fit, type = "HC2")
#: tidy
as.data.frame(tidy(lm(mpg ~ wt + factor(cyl), mtcars), conf.int = TRUE))
#: glance
as.data.frame(glance(lm(mpg ~ wt + hp, mtcars)))
#: augment
head(as.data.frame(augment(lm(dist ~ speed, cars))))
