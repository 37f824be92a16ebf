# Writes the R files in this folder that tests/readers reads, and R's answers for them.
# Run it here: LC_ALL=C.UTF-8 Rscript make.R. It needs bit64, haven, jsonlite, lubridate and xts.
# plants.rds and course.RData come from ../transcripts/record.R.
d <- data.frame(
  y = c(4.1, 5.9, 5.2, 8.8, 7.4, 11.3, 9.6, 13.9, 12.2, 14.1, 13.3, 17.5),
  x = c(1, 2, 4, 3, 5, 7, 6, 9, 8, 12, 10, 11), plain = factor(rep(c("a", "b", "c"), 4)))
d$series <- ts(d$y, start = 3)
d$scaled <- scale(d$x)
d$curve <- poly(d$x, 2)
d$pair <- I(cbind(u = d$x, v = c(2, 7, 1, 8, 2, 8, NA, 8, 2, 8, 4, 5)))
d$bare <- cbind(d$x, sqrt(d$x))
d$summed <- d$named <- d$trend <- d$plain
contrasts(d$summed) <- contr.sum(3)
contrasts(d$named) <- "contr.helmert"
contrasts(d$trend, 1) <- cbind(lin = c(-1, 0, 1))
d$gappy <- addNA(factor(rep(c("p", "q", NA, "q"), 3)))
saveRDS(d, "columns.rds")

formulas <- c("series ~ x", "y ~ scaled", "y ~ curve", "y ~ pair", "y ~ bare", "y ~ summed * x",
              "y ~ named", "y ~ trend", "y ~ gappy", "y ~ factor(summed)")
fits <- function(data) lapply(setNames(nm = formulas), function(f) as.list(coef(lm(f, data))))
part <- d[d$x > 2, ]
jsonlite::write_json(list(whole = fits(d), part = fits(part[order(-part$y), ]),
                          predicted = unname(predict(lm(y ~ curve + summed, d), d[2:3, ]))),
                     "columns.json", digits = I(15), auto_unbox = TRUE)

values <- list(
  integers = c(1L, NA, 3L), truths = c(TRUE, NA), falling = 5:1, named = c(a = 1.5, a = NA, b = 3),
  spelt = as.character(c(100000, 0.1 + 0.2, NA, 123456.5)), bytes = as.raw(c(1, 255)),
  matrix = matrix(c(1L, NA, 3L, 4L), 2, dimnames = list(c("r", "s"), c("u", "v"))),
  unnamed = matrix(1:6, 2), counts = table(c("b", "a", "b")), quarters = ts(1:3, 2000, frequency = 4),
  cube = array(1:8, c(2, 2, 2), list(i = c("a", "b"), j = c("c", "d"), k = c("e", "f"))),
  twins = data.frame(a = 1:2, a = c("x", NA), check.names = FALSE, row.names = c(7L, 3L)),
  nested = list(a = 1, a = list(NULL, "z"), 3), long_ago = as.Date(c("1500-03-01", NA)),
  zoned = as.POSIXct("2020-06-01 08:30:00.25", tz = "Europe/Zurich"),
  clock = as.POSIXlt("2020-06-01 08:30:05", tz = "UTC"), spans = as.difftime(c(1, 2.5), units = "weeks"),
  spss = haven::labelled_spss(c(1, 9, 97, 2), c(refused = 9), na_values = 9, na_range = c(90, 99)))
saveRDS(values, "values.rds", compress = "xz")
saveRDS(values[1:4], "values_ascii.rds", ascii = TRUE, compress = "bzip2")

# Before R 3.5 a file did not say what its text was written in.
windows <- rawToChar(as.raw(c(0xC9, 0x76, 0x72, 0x79, 0x80)))
marked <- iconv("Zürich", "UTF-8", "latin1")
saveRDS(list(windows, marked, "≥65"), "old.rds", version = 2)

workspace <- new.env(parent = globalenv())
for (i in 1:1500) workspace[[paste0("k", i)]] <- 1
workspace$sizes <- data.frame(x = 1:4, y = c(1, 3, 2, 5))
workspace$counted <- glm(y ~ x, poisson, workspace$sizes)
workspace$twice <- compiler::cmpfun(function(x) 2 * x)
workspace$average <- mean
workspace$results <- list(n = 4, fit = lm(y ~ x, workspace$sizes))
save(list = ls(workspace), envir = workspace, file = "workspace.RData", compress = "xz")

# Classes whose meaning is in their attributes.
days <- as.Date("2020-01-01") + 0:2
big <- bit64::as.integer64(c("9007199254740993", NA, "-5", "7"))
shifted <- as.POSIXlt(c("2020-12-15", "2020-01-31", NA), tz = "UTC")
shifted$mon <- shifted$mon + 1L
shifted$hour <- -1L
classes <- list(
  integer_levels = factor(c(100000L, 200000L)), integer_strings = as.character(c(100000L, NA)),
  zoo = zoo::zoo(c(1, 2, 3), days), zoo_factor = zoo::zoo(factor(c("b", "a", "b")), days),
  zoo_matrix = zoo::zoo(cbind(a = 1:3, b = 4:6), days), xts_dates = xts::xts(1:3, days),
  zoo_months = zoo::zoo(1:2, zoo::as.yearmon(c(2020, 2020.5))),
  xts_times = xts::xts(cbind(a = 1), as.POSIXct("2020-06-01 08:30", tz = "Asia/Tokyo")),
  unnamed_series = ts(matrix(1:2), 2000), half_day = days[1] + 0.5, shifted = shifted,
  repeated_hour = as.POSIXlt(.POSIXct(1604208600 + c(0, 3600)), tz = "America/New_York"),
  big_matrix = structure(big, dim = c(2L, 2L)),
  frame = data.frame(big = big, period = lubridate::minutes(1:4) + lubridate::days(1)))
classes$frame$pair <- structure(c(big, big), dim = c(4L, 2L))
saveRDS(classes, "classes.rds", compress = "xz")

Measured <- setClass("Measured", contains = "numeric", representation(unit = "character"))
lossy <- list(
  measured = Measured(1:2, unit = "kg"), roman = as.roman(4), endless = days[1] + c(0, Inf),
  zone = .POSIXct(0, "Nowhere/Land"), cells = matrix(list(1, 2), 1),
  broken = structure(1L, class = "factor"), frame = data.frame(months = lubridate::period(month = 1:2), x = 1:2))
lossy$frame$series <- zoo::zoo(1:2, days[1:2])
lossy$frame$record <- vctrs::new_rcrd(list(a = 1:2, b = 3:4))
saveRDS(lossy, "lossy.rds", compress = "xz")

# One workspace in each format, with deep nesting and the item types that hold no data.
formats <- list(
  data = list(doubles = c(0.1, NA, NaN, -Inf, 2^-1030), bytes = as.raw(c(10, 255)),
              complex = 1.5 - 2i, strings = c("a \\?\n\"é", "", NA), logicals = c(TRUE, NA)),
  nested = Reduce(function(inner, i) list(inner), 1:600, 7),
  formula = reformulate(paste0("v", 1:1000), env = globalenv()), base_function = Negate,
  package = as.environment("package:stats"), weak = rlang::new_weakref(globalenv()), last = 1)
with(formats, suppressWarnings({
  save(list = names(formats), file = "format_xdr.RData", compress = "xz")
  save(list = names(formats), file = "format_ascii.RData", compress = "xz", ascii = TRUE)
  pairs <- as.pairlist(formats)
  writeBin(memCompress(c(charToRaw("RDA3\n"), serialize(pairs, NULL, ascii = NA)), "xz"), "format_hex.RData")
  writeBin(memCompress(c(charToRaw("RDB3\n"), serialize(pairs, NULL, xdr = FALSE)), "xz"), "format_native.RData")
}))
