"""Five points, sheep and donkeys, after a 2019 lecture by Jung-Jin Lee. R stands above Python.

python sheep_and_donkeys.py                       with simulated animals
python sheep_and_donkeys.py FOLDER                with the lecture's sheep.tsv and donkey.tsv
python sheep_and_donkeys.py SHEEP.tsv DONKEY.tsv  likewise
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

from slr import (
    abline,
    confint,
    data_frame,
    lm,
    names,
    plot,
    plot_fit,
    predict,
    read_table,
    show,
    summary,
    sums_of_squares,
)

match sys.argv[1:]:
    case []:
        print("The sheep and donkeys are simulated, so their numbers are not the lecture's.")
        folder = Path(__file__).resolve().parent.parent / "data"
        sheep_file, donkey_file = folder / "sheep_simulated.tsv", folder / "donkey_simulated.tsv"
    case [folder]:
        sheep_file, donkey_file = Path(folder, "sheep.tsv"), Path(folder, "donkey.tsv")
    case [sheep_file, donkey_file]:
        pass
    case _:
        sys.exit(__doc__)

# x <- c(2, 4, 5, 9, 12); y <- c(3, 2, 4, 6, 5)
x, y = [2, 4, 5, 9, 12], [3, 2, 4, 6, 5]
# fit <- lm(y ~ x)
fit = lm("y ~ x")
# summary(fit)
print(summary(fit))
# names(fit)
print(names(fit))
# fit$fitted.values
print(fit.fitted_values)
# fit$residuals
print(fit.residuals)
# sum(fit$residuals^2); sum((fit$fitted.values - mean(y))^2); sum((y - mean(y))^2)
print(sums_of_squares(fit))
# summary(fit)$r.squared
show(summary(fit).r_squared)
# plot(x, y); abline(fit); segments(x, y, x, fitted(fit), lty = 2)
plot_fit(fit, interval="none", residuals=True)

# sheep <- read.table("sheep.tsv", header = TRUE)
sheep = read_table(sheep_file, header=True)
# head(sheep)
print(sheep.head(6))
# lm(sheep$weight ~ sheep$girth)$coefficients
print(lm("sheep$weight ~ sheep$girth").coefficients)
# fit <- lm(weight ~ girth, data = sheep)
fit = lm("weight ~ girth", data=sheep)
# summary(fit)
print(summary(fit))
# confint(fit)
print(confint(fit))
# predict(fit, data.frame(girth = c(85, 86)))
print(predict(fit, data_frame(girth=[85, 86])))
# plot(weight ~ girth, data = sheep)
plot("weight ~ girth", data=sheep)
# abline(fit, col = "red")
abline(fit, col="red")

# donkey <- read.table("donkey.tsv", header = TRUE)
donkey = read_table(donkey_file, header=True)
# summary(lm(Bodywt ~ Length, data = donkey))
print(summary(lm("Bodywt ~ Length", data=donkey)))
# summary(lm(Bodywt ~ Height, data = donkey))
print(summary(lm("Bodywt ~ Height", data=donkey)))
# summary(lm(Bodywt ~ Length + Heartgirth + Height, data = donkey))$coefficients
print(summary(lm("Bodywt ~ Length + Heartgirth + Height", data=donkey)).coefficients)
# fit <- lm(Bodywt ~ Length + Heartgirth + Sex, data = donkey)
fit = lm("Bodywt ~ Length + Heartgirth + Sex", data=donkey)
# summary(fit)
print(summary(fit))
# plot(fit)
plot(fit)

plt.show()
