# Less common options, far tails and random numbers.
#: TukeyHSD-1
TukeyHSD(aov(count ~ spray, InsectSprays))
#: TukeyHSD-2
TukeyHSD(aov(Sepal.Width ~ Species, iris))
#: TukeyHSD-3
TukeyHSD(aov(weight ~ 0 + group, PlantGrowth))
#: aov-1
aov(mpg ~ 1, mtcars)
#: glance-1
as.data.frame(glance(aov(count ~ spray, InsectSprays)))
#: linearHypothesis-1
linearHypothesis(lm(mpg ~ wt + hp + factor(cyl), mtcars), c("wt = hp", "0.5 * factor(cyl)6 + factor(cyl)8 = -1", "(Intercept) = 3"))
#: linearHypothesis-2
linearHypothesis(lm(mpg ~ wt * hp + qsec, mtcars), c("-wt - 2 hp + 3qsec = 0.5", "wt:hp"), test = "Chisq")
#: linearHypothesis-3
linearHypothesis(lm(mpg ~ wt + hp + qsec, mtcars, weights = cyl), "wt + hp + qsec = 1", white.adjust = "hc1")
#: linearHypothesis-4
linearHypothesis(lm(mpg ~ wt + hp + qsec, mtcars), c(0, 1, -10, 0.25), 2)
#: step-1
step(lm(Ozone ~ ., airquality))
#: step-2
step(lm(mpg ~ wt + qsec + drat, mtcars), scale = 6)$anova
#: step-3
step(lm(mpg ~ wt + qsec, mtcars), direction = "forward")
#: step-4
step(lm(mpg ~ wt + qsec + drat + gear + carb, mtcars), steps = 1)
#: step-5
step(lm(mpg ~ 1, mtcars), scope = formula(lm(mpg ~ ., mtcars)), direction = "forward")
#: bptest-1
bptest(lm(mpg ~ wt + hp, mtcars), ~ wt * hp + I(wt^2) + I(hp^2), data = mtcars)
#: bptest-2
bptest(mpg ~ wt, data = mtcars)
#: dwtest-1
dwtest(lm(mpg ~ wt, mtcars), order.by = ~ hp, data = mtcars, alternative = "less")
#: dwtest-2
dwtest(lm(Employed ~ GNP, longley))
#: dwtest-3
dwtest(lm(weight ~ height, women))
#: summary-1
summary(lm(cbind(log(mpg), hp, a = qsec) ~ wt + factor(am), mtcars))
#: lm-1
lm(cbind(log(mpg), hp) ~ wt, mtcars)
#: vcov-1
vcov(lm(cbind(mpg, hp) ~ wt, mtcars))
#: confint-1
confint(lm(cbind(mpg, hp) ~ wt, mtcars))
#: sigma-1
sigma(lm(cbind(mpg, hp) ~ wt, mtcars))
#: predict-1
predict(lm(cbind(mpg, hp) ~ wt, mtcars), head(mtcars))
#: contr.poly-1
contr.poly(4)
#: contr.SAS-1
contr.SAS(4)
#: t.test-1
t.test(mpg ~ am, mtcars)$conf.int
#: t.test-2
t.test(mpg ~ am, mtcars, alternative = "greater")
#: tidy-1
as.data.frame(tidy(t.test(mpg ~ am, mtcars)))
#: cor.test-1
cor.test(longley$GNP, longley$Unemployed, method = "spearman")
#: cor.test-2
cor.test(longley$Armed.Forces, longley$Unemployed, method = "spearman", alternative = "less")
#: cor.test-3
cor.test(longley$GNP, longley$Unemployed, method = "kendall")
#: cor.test-4
cor.test(cars$speed, cars$dist, method = "kendall")
#: cor.test-5
cor.test(airquality$Ozone, airquality$Wind, method = "spearman")
#: cor.test-6
cor.test(airquality$Ozone, airquality$Wind, alternative = "less")
#: cor-1
cor(airquality)
#: cor-2
cor(airquality, use = "pairwise", method = "spearman")
#: cor-3
cor(trees, method = "kendall")
#: cor-4
cor(cars$speed, cars)
#: cor-5
cor(trees, trees$Girth)
#: var-1
var(airquality, na.rm = TRUE)
#: cov-1
cov(swiss)
#: quantile-1
quantile(airquality$Ozone, c(0.001, 1/3, 0.999), na.rm = TRUE, type = 6)
#: summary-2
summary(survey)
#: summary-3
summary(plots$wet)
#: summary-4
summary(plots$soil)
#: summary-5
summary(survey$day)
#: summary-6
summary(survey$tiny)
#: summary-7
summary(survey$income)
#: summary-8
summary(longley)
#: summary-9
summary(LifeCycleSavings)
#: levels-1
levels(cut(survey$tiny, 4, dig.lab = 2, right = FALSE, include.lowest = TRUE))
#: factor-1
factor(c(100000, 1e-5, 0.25, 123456))
#: pt-1
pt(c(-1e200, -1e10, -50, 0, 3, 1e5), 3, log.p = TRUE)
#: pt-2
pt(c(-1e200, -1e10, -50, 0, 3), 1)
#: pt-3
pt(c(-60, -100, 40), 1000, log.p = TRUE)
#: qt-1
qt(c(0, 1e-300, 1e-100, 1e-20, 0.3, 0.5, 1), 5)
#: qt-2
qt(c(1e-300, 1e-100, 1e-20, 0.3), 1, lower.tail = FALSE)
#: qt-3
qt(c(-1000, -50, -1e-20), 20, log.p = TRUE)
#: qt-4
qt(0.975, 1e+308 * 10)
#: dt-1
dt(c(0, 5, 1e200), 4, log = TRUE)
#: dt-2
dt(2, c(0.5, 1e6, 1e+308 * 10))
#: pnorm-1
pnorm(c(-1e5, -40, -37, 0, 9), log.p = TRUE)
#: qnorm-1
qnorm(c(-1e5, -800, -1e-30), log.p = TRUE)
#: qnorm-2
qnorm(c(1e-300, 0.2, 1.5), 3, 2, FALSE)
#: pchisq-1
pchisq(c(-1, 0, 1e-200, 3000, 1400), 7, lower.tail = FALSE, log.p = TRUE)
#: pchisq-2
pchisq(c(1e-200, 1e-20), 7, log.p = TRUE)
#: qchisq-1
qchisq(c(1e-300, 1e-20, 0.5), 3, lower.tail = FALSE)
#: qchisq-2
qchisq(c(-2000, -3), 30, log.p = TRUE)
#: dchisq-1
dchisq(c(-1, 0, 3, 900), 2)
#: pf-1
pf(c(0, 1e-100, 3, 1e100), 8, 40, lower.tail = FALSE, log.p = TRUE)
#: qf-1
qf(c(1e-200, 1e-20, 0.5), 4, 9, lower.tail = FALSE)
#: qf-2
qf(0.95, 3, 1e+308 * 10)
#: set.seed-1
set.seed(-5)
sample(300)
runif(2)
#: set.seed-2
set.seed(5)
head(sample(70000))
sum(sample(70000, 40000) * 1)
sample(2e7, 4)
sample(3e9, 3)
sample(1)
sample(65536, 3, TRUE)
rnorm(2)
#: set.seed-3
set.seed(1)
sample(5, 3, prob = c(0.1, 0.2, 0.3, 0.3, 0.1))
sample(7, 19, TRUE, prob = c(1, 1, 2, 1, 2, 1, 1))
sample(c("H", "T"), 9, TRUE, c(0.5, 0.5))
#: set.seed-4
set.seed(1)
rnorm(4, c(1, 2), c(0, 1))
runif(2, 1, 1)
sample(c(2.5, 7, 9))
sample(iris$Species, 5)
#: summary-10
summary(lm(lambda ~ I(day > as.Date("2020-06-01")) + I(day - min(day)) + format(day, "%Y"), survey))
#: summary-11
summary(lm(diff(Employed) ~ diff(GNP) + seq(2, 30, by = 2)[15:1] + rep(c("a", "b", "c"), each = 5), longley))
#: summary-12
summary(lm(mpg ~ poly(wt, hp, qsec, degree = 2, raw = TRUE), mtcars))
#: summary-13
summary(lm(mpg ~ wt, mtcars, subset = c(TRUE, FALSE)))
#: summary-14
summary(lm(mtcars[mtcars$am == 1, ]$mpg ~ as.matrix(mtcars[mtcars$am == 1, c("wt", "hp")])))
#: summary-15
summary(lm(mpg ~ (wt + hp + qsec * drat)^2 - wt:hp + (am + vs) %in% (gear + carb), mtcars))
#: rounded-draws
set.seed(2)
round(rnorm(4), 2)
#: na-action-as-text
fit <- lm(Ozone ~ Wind, airquality, na.action = "na.exclude")
fit$call
fit$xlevels
#: summary-noise-and-gaps
summary(c(1e-8, 1, 1, 1, 2))
summary(c(1e-8, 1, 1, 1, 2, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA))
summary(data.frame(x = c(1e-8, 1, 1, 1, 2, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA, NA)))

#: qr-of-a-fit
fit <- lm(mpg ~ wt + hp, head(mtcars, 5), weights = cyl)
head(fit$qr$qr, 4)
fit$qr$pivot
fit$qr$rank
#: tidy-tables
fit <- aov(len ~ supp * factor(dose), ToothGrowth)
as.data.frame(tidy(fit))
as.data.frame(tidy(anova(lm(len ~ supp, ToothGrowth), fit)))
as.data.frame(tidy(TukeyHSD(aov(weight ~ group, PlantGrowth))))
#: update-with-contrasts
fit <- lm(breaks ~ wool + tension, warpbreaks, contrasts = list(tension = "contr.sum"))
coef(update(fit, . ~ . - wool))
coef(update(fit, . ~ . - tension))
update(fit, contrasts = list(wool = "contr.helmert"))

#: methods-by-name
fit <- lm(mpg ~ wt + factor(cyl), mtcars)
predict.lm(object = fit, new = data.frame(wt = 3, cyl = 6), interval = "pred", level = 0.9)
logistic <- glm(am ~ wt, binomial, mtcars)
predict.glm(logistic, data.frame(wt = c(2, 3)), "response", se.fit = TRUE)
coef(summary.glm(logistic, dispersion = 2))
#: options-of-a-covariance-function
fit <- lm(mpg ~ wt + hp, mtcars, weights = gear)
linearHypothesis(fit, hypothesis.matrix = "wt = -3", vcov. = vcovHC)
linearHypothesis(fit, hypothesis = "wt = -3", vcov = hccm(fit, "hc1"))
Anova(fit, vcov. = hccm)
coefci(fit, 2:3, 0.9, vcov. = vcovHC, type = "HC1")
coefci(glm(am ~ wt, binomial, mtcars), "wt", vcov = vcovHC)
#: robust-with-aliased-and-missing
fit <- lm(Ozone ~ Wind + I(2 * Wind) + Temp, airquality, weights = Day, na.action = na.exclude)
coefci(fit)
coefci(fit, vcov. = vcovHC, df = 0)
hccm(fit, "hc4")
vcovCL(fit, ~ Month, type = "HC2")
NeweyWest(fit)
logLik(fit, REML = TRUE)
#: cluster-leverage
vcovCL(lm(mpg ~ wt + factor(am), mtcars), ~ carb + cyl, type = "HC2")
vcovCL(lm(mpg ~ wt, mtcars, weights = hp), ~ carb, type = "HC3", cadjust = FALSE)
vcovCL(glm(gear ~ wt, poisson, mtcars), ~ carb, type = "HC3")
#: newey-west
fit <- lm(Ozone ~ Wind + Temp, airquality)
NeweyWest(fit, prewhite = FALSE)
NeweyWest(fit, lag = 2.5, prewhite = FALSE)
NeweyWest(fit, lag = 3, prewhite = 2, adjust = TRUE)
NeweyWest(lm(mpg ~ wt, mtcars), order.by = ~ qsec, data = mtcars)
NeweyWest(lm(eruptions ~ 1, faithful))
NeweyWest(lm(eruptions ~ 0 + waiting, faithful))
coeftest(glm(breaks ~ wool + tension, poisson, warpbreaks), vcov. = NeweyWest)
#: influence-parts
influence(lm(Ozone ~ Wind, head(airquality, 8), weights = Day, na.action = na.exclude))
influence(glm(Ozone ~ Wind, poisson, head(airquality, 7)))
lm.influence(lm(weight ~ height, women), do.coef = FALSE)$wt.res
#: uneven-scores
contr.poly(5, scores = c(10, 1, 2, 50, 7))
