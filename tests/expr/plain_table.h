/* A program over two columns, with its circuits simulated and its folds done on plain numbers. */
#ifndef TESTS_EXPR_PLAIN_TABLE_H
#define TESTS_EXPR_PLAIN_TABLE_H

#include <limits.h>

#include "plain.h"

enum { NA = INT_MIN };

/* The cells of the columns x and y, of at most PLAIN_MOST_ROWS rows. */
typedef struct {
  const int *x, *y;
  size_t rows;
} plain_table;

/* The outputs as they print, joined by ", ". The caller frees them. */
char *plain_table_run(plain_program *program, plain_table cells);

#endif
