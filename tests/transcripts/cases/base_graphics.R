#: density
density(faithful$eruptions)
density(cars$dist, bw = 5, kernel = "epanechnikov", from = 0, to = 100)
#: hist
h <- hist(cars$dist, breaks = 12)
h$breaks
h$counts
h$density
h$mids
hist(faithful$waiting, breaks = "FD", right = FALSE, plot = FALSE)
#: boxplot
b <- boxplot(count ~ spray, data = InsectSprays)
b$stats
b$conf
b$out
b$group
b$names
