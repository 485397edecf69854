# The seconds that cv.glmnet takes on a CSV file whose last column is the class, and its choice of l1.
suppressMessages(library(glmnet))
path <- commandArgs(TRUE)[1]
cells <- matrix(scan(path, sep = ",", skip = 1, quiet = TRUE), ncol = length(scan(path, "", sep = ",", nlines = 1, quiet = TRUE)), byrow = TRUE)
x <- cells[, -ncol(cells)]
y <- cells[, ncol(cells)]
family <- if (length(unique(y)) == 2) "binomial" else "multinomial"
seconds <- system.time(fit <- cv.glmnet(x, y, family = family))[["elapsed"]]
cat(seconds, fit$lambda.min * nrow(x), min(fit$cvm) / 2)
