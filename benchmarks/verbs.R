# R's side of verbs.py. It reads the plan as JSON, and prints each call's seconds as JSON.
source(file.path(dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))), "measure.R"))
plan <- jsonlite::parse_json(file("stdin"))
# A call whose package is missing fails, and gets NA. car comes last, for its logit() and vif().
packages <- c("faraway", "boot", "MASS", "lmtest", "sandwich", "broom", "leaps", "nlme", "multcomp", "emmeans", "car")
for (name in packages) suppressMessages(require(name, character.only = TRUE))
options(warn = -1)

parsed <- function(code) str2lang(paste("{", code, "}"))

time_call <- function(call, folder) {
  run <- as.function(list(parsed(call$r)), globalenv())
  drawn <- function() {
    png(file.path(folder, "R.png"), 640, 480)
    on.exit(dev.off())
    run()
  }
  tryCatch(
    suppressMessages(median_seconds(if (call$group == "Plots") drawn else run, plan$budget, plan$patience, if (plan$cpu) cpu_time else now)),
    error = function(error) {
      message("R failed on ", call$r, ": ", conditionMessage(error))
      NA_real_
    }
  )
}

time_batch <- function(folder, calls) {
  list2env(list(d = load_job(folder)$data, folder = folder), globalenv())
  # An input is made in the first call that needs it, which is not counted.
  for (name in names(plan$inputs)) {
    do.call(delayedAssign, list(name, parsed(plan$inputs[[name]]), new.env(parent = globalenv()), globalenv()))
  }
  vapply(calls, time_call, 0, folder)
}

sink(nullfile())
seconds <- unname(Map(time_batch, names(plan$batches), plan$batches))
sink()
cat(jsonlite::toJSON(seconds, digits = NA, na = "null"))
