# The porting rule of docs/from-r.md, applied to the small part of R that the cases use.

quoted <- function(text) as.character(jsonlite::toJSON(text, auto_unbox = TRUE))
one_line <- function(e) paste(trimws(deparse(e, 500, backtick = TRUE)), collapse = " ")
python_name <- function(name) {
  name <- chartr(".", "_", name)
  ifelse(name %in% c("lambda", "from", "in", "class"), paste0(name, "_"), name)
}
in_python <- c(log = "np.log", exp = "np.exp", sqrt = "np.sqrt", mean = "np.mean", length = "len",
               nrow = "len", print = "show")

fitters <- c("lm", "aov", "glm", "glm.nb", "update", "manova", "gls", "loess", "lm.ridge", "regsubsets",
             "bartlett.test", "oneway.test", "kruskal.test", "fligner.test")

with_base <- c(print = "show", str = "str_", class = "class_", with = "with_", sum = "sum_")

# With `base`, the port is for `from slr.base import *`.
port <- function(code, frames, squeeze = FALSE, base = FALSE) {
  if (base) in_python <- with_base
  r_text <- function(e) {
    text <- one_line(e)
    quoted(if (squeeze && !grepl("[\"`]|< -", text)) gsub(" ", "", text) else text)
  }
  arguments <- function(e, in_data = character()) {
    values <- as.list(e)[-1]
    labels <- if (is.null(names(values))) rep("", length(values)) else names(values)
    texts <- as.character(Map(function(v, label) if (label %in% in_data) r_text(v) else value(v), values, labels))
    list(labels = labels, texts = texts)
  }
  mapping <- function(a) paste0("{", paste0(vapply(a$labels, quoted, ""), ": ", a$texts, collapse = ", "), "}")
  value <- function(e) {
    if (is.null(e)) return("None")
    if (is.character(e)) return(quoted(e))
    if (is.logical(e)) return(if (is.na(e)) "np.nan" else if (e) "True" else "False")
    if (is.numeric(e)) return(format(e, digits = 15))
    if (is.name(e)) return(switch(as.character(e), T = "True", F = "False", python_name(as.character(e))))
    head <- as.character(e[[1]])
    if (head == "~") return(r_text(e))
    if (head == "(") return(paste0("(", value(e[[2]]), ")"))
    if (head == ":") return(sprintf("list(range(%d, %d))", eval(e[[2]]), eval(e[[3]]) + 1))
    if (head == "function") return(sprintf("lambda %s: %s", toString(names(e[[2]])), value(e[[3]])))
    if (head == "replicate") return(sprintf("replicate(%s, lambda: %s)", value(e[[2]]), value(e[[3]])))
    if (head %in% c("subset", "with")) e[-(1:2)] <- lapply(e[-(1:2)], one_line)
    if (head == "as.data.frame" && !base) return(value(e[[2]]))
    if (head == "head" && !base) return(sprintf("%s.head(%d)", value(e[[2]]), if (length(e) > 2) e[[3]] else 6))
    if (head == "$") {
      column <- is.name(e[[2]]) && as.character(e[[2]]) %in% frames
      field <- as.character(e[[3]])
      return(paste0(value(e[[2]]), if (column) paste0("[", quoted(field), "]") else paste0(".", python_name(field))))
    }
    if (head %in% c("+", "-", "*", "/", "^", "<", ">", "==")) {
      operator <- sub("^", "**", head, fixed = TRUE)
      return(if (length(e) == 2) paste0(operator, value(e[[2]])) else paste(value(e[[2]]), operator, value(e[[3]])))
    }
    a <- arguments(e, if (head %in% fitters) c("subset", "weights", "offset"))
    named <- nzchar(a$labels)
    if (head == "list" || (head == "c" && !base)) return(if (any(named)) mapping(a) else paste0("[", toString(a$texts), "]"))
    if (head == "data.frame" && any(grepl(".", a$labels, fixed = TRUE))) return(paste0("data_frame(", mapping(a), ")"))
    callee <- if (head %in% names(in_python)) in_python[[head]] else python_name(head)
    paste0(callee, "(", toString(paste0(ifelse(named, paste0(python_name(a$labels), "="), ""), a$texts)), ")")
  }
  statement <- function(e) {
    head <- if (is.call(e)) as.character(e[[1]]) else ""
    if (head == "<-") paste(value(e[[2]]), "=", value(e[[3]]))
    else if (head %in% c("print", "set.seed")) value(e)
    else paste0("show(", value(e), ")")
  }
  paste(vapply(code, statement, ""), collapse = "\n")
}
