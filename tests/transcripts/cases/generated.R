# Generated formulas: term order, naming, coding and aliasing.
#: 000
fit <- lm(I(y * 1000) ~ 0 + factor(k):poly(w, 2) + (a + poly(w, 2)), data = plots, weights = w)
summary(fit)
#: 001
fit <- lm(log(y) ~ a * a, data = plots)
summary(fit)
#: 002
fit <- lm(I(y * 1000) ~ log(z) + x, data = plots, weights = w)
summary(fit)
#: 003
fit <- lm(y ~ a * a:(x * I(x^2)), data = plots, subset = x > 2)
summary(fit)
#: 004
fit <- lm(I(y/1e4) ~ 0 + (o + poly(w, 2))^2, data = plots, weights = w)
summary(fit)
#: 005
fit <- lm(log(y) ~ I(x^2):g, data = plots)
summary(fit)
#: 006
fit <- lm(I(y/1e4) ~ 0 + log(z)/soil + (poly(w, 2) + z), data = plots, subset = x > 2)
summary(fit)
#: 007
fit <- lm(I(y/1e4) ~ a/log(z), data = plots, weights = w)
summary(fit)
#: 008
fit <- lm(y ~ 0 + (x - log(z)) * b/x, data = plots)
summary(fit)
#: 009
fit <- lm(y ~ (I(x^2) * soil):wet, data = plots, subset = x > 2)
summary(fit)
#: 010
fit <- lm(I(y * 1000) ~ b/z + (w + w)^2, data = plots)
summary(fit)
#: 011
fit <- lm(log(y) ~ o - g, data = plots, subset = x > 2)
summary(fit)
#: 012
fit <- lm(I(y * 1000) ~ (poly(w, 2) * poly(w, 2)) * o, data = plots)
summary(fit)
#: 013
fit <- lm(y ~ x/I(x^2), data = plots)
summary(fit)
#: 014
fit <- lm(I(y * 1000) ~ (factor(k) + a + x)^2, data = plots, subset = x > 2)
summary(fit)
#: 015
fit <- lm(y ~ (o + o) + b:b, data = plots, weights = w)
summary(fit)
#: 016
fit <- lm(I(y/1e4) ~ 0 + ((I(x^2) + x)^2) + ((log(z) + o)^2), data = plots)
summary(fit)
#: 017
fit <- lm(y ~ (log(z) + soil) + ((poly(w, 2) + a)^2), data = plots)
summary(fit)
#: 018
fit <- lm(y ~ (soil * wet) * (a * poly(w, 2)), data = plots)
summary(fit)
#: 019
fit <- lm(y ~ 0 + w:a - (soil * o), data = plots)
summary(fit)
#: 020
fit <- lm(y ~ 0 + x * x, data = plots)
summary(fit)
#: 021
fit <- lm(y ~ o/b:a * x, data = plots)
summary(fit)
#: 022
fit <- lm(I(y * 1000) ~ log(z) * w * wet, data = plots)
summary(fit)
#: 023
fit <- lm(log(y) ~ soil:b/x, data = plots)
summary(fit)
#: 024
fit <- lm(y ~ 0 + w:wet, data = plots)
summary(fit)
#: 025
fit <- lm(log(y) ~ o * a, data = plots, weights = w)
summary(fit)
#: 026
fit <- lm(y ~ a + log(z), data = plots, weights = w)
summary(fit)
#: 027
fit <- lm(log(y) ~ 0 + x + o, data = plots)
summary(fit)
#: 028
fit <- lm(y ~ (g + g)^2, data = plots)
summary(fit)
#: 029
fit <- lm(y ~ (wet + x) + I(x^2), data = plots)
summary(fit)
#: 030
fit <- lm(I(y/1e4) ~ 0 + I(x^2):b, data = plots, weights = w)
summary(fit)
#: 031
fit <- lm(log(y) ~ 0 + x:z + (b - b), data = plots, weights = w)
summary(fit)
#: 032
fit <- lm(I(y * 1000) ~ factor(k)/a + poly(w, 2):a, data = plots, weights = w)
summary(fit)
#: 033
fit <- lm(y ~ w + ((soil + g)^2), data = plots)
summary(fit)
#: 034
fit <- lm(I(y * 1000) ~ factor(k) * (log(z) + g), data = plots, weights = w)
summary(fit)
#: 035
fit <- lm(I(y/1e4) ~ soil:log(z), data = plots, weights = w)
summary(fit)
#: 036
fit <- lm(log(y) ~ b + a, data = plots)
summary(fit)
#: 037
fit <- lm(I(y * 1000) ~ log(z) + I(x^2), data = plots)
summary(fit)
#: 038
fit <- lm(y ~ poly(w, 2), data = plots)
summary(fit)
#: 039
fit <- lm(I(y/1e4) ~ 0 + (log(z) + x + x)^2, data = plots, weights = w)
summary(fit)
#: 040
fit <- lm(y ~ x * b - factor(k), data = plots)
summary(fit)
#: 041
fit <- lm(y ~ x:o + (a + x), data = plots, weights = w)
summary(fit)
#: 042
fit <- lm(log(y) ~ (soil + wet)^2 * factor(k), data = plots, weights = w)
summary(fit)
#: 043
fit <- lm(I(y/1e4) ~ (log(z) + log(z) + x)^2, data = plots)
summary(fit)
#: 044
fit <- lm(I(y/1e4) ~ I(x^2)/o:x:soil, data = plots, subset = x > 2)
summary(fit)
#: 045
fit <- lm(I(y * 1000) ~ (w - poly(w, 2)):o + x, data = plots)
summary(fit)
#: 046
fit <- lm(log(y) ~ 0 + x - soil, data = plots, subset = x > 2)
summary(fit)
#: 047
fit <- lm(I(y * 1000) ~ w * factor(k) - g, data = plots, weights = w)
summary(fit)
#: 048
fit <- lm(I(y/1e4) ~ (b * w) + soil, data = plots)
summary(fit)
#: 049
fit <- lm(y ~ a - log(z)/(poly(w, 2) + b), data = plots, weights = w)
summary(fit)
#: 050
fit <- lm(I(y/1e4) ~ 0 + (log(z) - wet) + b + x, data = plots, weights = w)
summary(fit)
#: 051
fit <- lm(y ~ b + b * soil:o, data = plots, subset = x > 2)
summary(fit)
#: 052
fit <- lm(y ~ a * a:g, data = plots, weights = w)
summary(fit)
#: 053
fit <- lm(I(y/1e4) ~ 0 + z + poly(w, 2), data = plots)
summary(fit)
#: 054
fit <- lm(I(y * 1000) ~ poly(w, 2) + factor(k), data = plots)
summary(fit)
#: 055
fit <- lm(y ~ x:factor(k):poly(w, 2) * a, data = plots)
summary(fit)
#: 056
fit <- lm(y ~ 0 + log(z) * o, data = plots)
summary(fit)
#: 057
fit <- lm(log(y) ~ b + z/log(z), data = plots)
summary(fit)
#: 058
fit <- lm(I(y * 1000) ~ z + b * b, data = plots)
summary(fit)
#: 059
fit <- lm(I(y * 1000) ~ 0 + b + x, data = plots)
summary(fit)
