# Timing and peak memory of one call, as measure.py takes them.

now <- function() as.numeric(Sys.time())

cpu_time <- function() sum(proc.time()[1:2])

median_seconds <- function(call, budget = 1.5, patience = Inf, clock = now) {
  start <- now()
  call()
  batch <- max(1, floor(0.02 / max(now() - start, 1e-6)))
  timings <- c()
  spent <- 0
  while (spent < budget || (length(timings) < 3 && spent < patience)) {
    start <- clock()
    for (i in seq_len(batch)) call()
    seconds <- clock() - start
    spent <- spent + seconds
    if (seconds < 0.005) batch <- 4 * batch else timings <- c(timings, seconds / batch)
  }
  median(timings)
}

peak_bytes <- function(call) {
  if (!file.exists("/proc/self/status")) return(NA)
  kilobytes <- function(field) as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
  gc()
  cat("5", file = "/proc/self/clear_refs")
  before <- kilobytes("VmRSS")
  call()
  1024 * (kilobytes("VmHWM") - before)
}

load_job <- function(folder) {
  job <- jsonlite::read_json(file.path(folder, "job.json"), simplifyVector = TRUE)
  job$data <- as.data.frame(sapply(job$columns, simplify = FALSE, function(name) {
    count <- job$levels[[name]]
    if (is.null(count)) return(readBin(file.path(folder, name), "double", job$rows))
    labels <- sprintf("L%03d", seq_len(count) - 1)
    values <- labels[readBin(file.path(folder, name), "integer", job$rows) + 1]
    if (job$twist == "text") values else factor(values, labels)
  }))
  job
}
