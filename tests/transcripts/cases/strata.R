# aov() with Error() strata, and model.tables().
#: blocks
fit <- aov(sqrt(yield) ~ N * P * K + Error(block), npk)
fit
summary(fit)
coef(fit)
names(fit)
names(summary(fit))
fit$block
summary(fit$Within)
coef(fit$Within)
fit$Within$df.residual
as.data.frame(tidy(fit))
print(summary(fit), digits = 6)
model.tables(fit, se = TRUE)
model.tables(fit, "means")
#: two-factors-within-subjects
fit <- aov(sqrt(yield) ~ N * P * K + Error(block/(N * P)), npk)
fit
summary(fit)
summary(aov(yield ~ Error(block/(N * P)), npk))
#: between-and-within
fit <- aov(uptake ~ Type * Treatment * factor(conc) + Error(Plant/factor(conc)), CO2)
fit
summary(fit)
model.tables(fit)
#: unbalanced-strata
fit <- aov(weight ~ Diet * Time + Error(Chick), ChickWeight)
fit
summary(fit)
coef(fit)
summary(aov(yield ~ N * P + Error(block/(N * P)), npk, subset = -c(2, 7, 8)))
#: crossed-strata-and-missing-values
fit <- aov(Ozone ~ Wind + log(Temp) + Error(factor(Month) + factor(Day)), airquality)
fit
summary(fit)
coef(fit)
#: numbers-in-error
fit <- aov(Ozone ~ Wind + Temp + Error(Month/Day), airquality)
fit
summary(fit)
summary(aov(uptake ~ Type * conc + Error(Plant/conc), CO2))
summary(aov(yield ~ N * K + Error(as.numeric(block)/(N * P)), npk))
#: strata-contrasts-and-update
fit <- aov(yield ~ N * P + Error(block), npk, contrasts = list(N = "contr.sum"))
coef(fit)
aov(yield ~ N - 1 + Error(block), npk)
summary(update(aov(yield ~ N, npk), . ~ . + Error(block)))
#: balanced-tables
fit <- aov(yield ~ block + N * P * K, npk)
model.tables(fit, se = TRUE)
model.tables(fit, "means", se = TRUE, cterms = c("N:P", "N"))
model.tables(fit, se = TRUE)$se
tables <- model.tables(aov(yield ~ N * P * K, npk), "means", se = TRUE)
tables
tables$tables
tables$n
model.tables(aov(breaks ~ wool/tension, warpbreaks), se = TRUE)
model.tables(aov(uptake ~ Type:factor(conc), CO2), se = TRUE)
#: unbalanced-tables
model.tables(aov(weight ~ feed, chickwts, subset = -11), "means")
model.tables(aov(qsec ~ factor(cyl) * factor(am), mtcars, subset = -1), "means")$tables
model.tables(aov(hp ~ factor(cyl) * factor(gear), mtcars))
model.tables(aov(yield ~ N * P * K, npk, subset = -1), "means")
model.tables(aov(uptake ~ Type/Plant, CO2))
model.tables(aov(weight ~ Diet * factor(Time), ChickWeight))
model.tables(aov(breaks ~ wool * tension, warpbreaks, subset = -c(1, 28)), cterms = "wool", se = TRUE)
model.tables(aov(breaks ~ wool * tension, warpbreaks, subset = -c(1, 28)))$n
#: tables-with-covariates-and-weights
model.tables(aov(len ~ supp * dose, ToothGrowth), "means", se = TRUE)
model.tables(aov(mpg ~ wt + factor(cyl), mtcars), "means", cterms = "factor(cyl)")
model.tables(aov(mpg ~ factor(cyl) + factor(am), mtcars, weights = wt), "means")
model.tables(aov(hp ~ factor(cyl) + offset(wt), mtcars), "means")
model.tables(aov(mpg ~ factor(cyl) - 1, mtcars), "means")
#: split
fit <- aov(breaks ~ wool * tension, warpbreaks, contrasts = list(tension = "contr.poly"))
summary(fit, split = list(tension = list(Q = 2, both = 1:2)))
summary(fit, split = list(tension = list(Q = 2)), expand.split = FALSE)
summary(fit, TRUE, split = list(tension = list(1, 2)))
summary(fit, split = list(`wool:tension` = list(L = 1)))
summary(fit, split = list(wool = list(w = 1), tension = list(L = 1, Q = 2)))
summary(aov(mpg ~ wt + factor(cyl), mtcars, weights = hp), intercept = TRUE)
summary(aov(uptake ~ Type * factor(conc) + Error(Plant), CO2), split = list(`factor(conc)` = list(lo = 1:2, hi = 5)))
