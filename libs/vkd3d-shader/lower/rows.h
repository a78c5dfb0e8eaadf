/* Sees the index of a flat array as a row and a column, which is what an array of vectors or structures leaves. */
#ifndef VKD3D_LOWER_ROWS_H
#define VKD3D_LOWER_ROWS_H

#include "vsir/builder.h"

#define MAX_ROW_LENGTH 16

/* The index is start + column, and the start is number * length. Each access may have worked out its own start. */
struct row
{
    vsir_id number, start;
    uint32_t length, column;
};

/* The rows fill the array, unless its length is given as 0. Any index is at least a row of one. */
struct row row_of(const struct vsir_program *program, vsir_id index, uint32_t array_length);

/* For a flat array that is kept as vectors, which are its wide rows. */
#define ROW_WIDTH 4

/* Builds the number of an index's row. "column" becomes ROW_WIDTH unless it is a constant. */
vsir_id wide_row_of(struct vsir_builder *b, vsir_id index, uint32_t *column);
/* Takes the index's element from its row. */
vsir_id wide_row_element(struct vsir_builder *b, vsir_id row, vsir_id index, uint32_t column);

#endif
