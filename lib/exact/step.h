/* A step multiplies two tables, and sums over the variables that its result does not keep. */
#ifndef FC_STEP_H
#define FC_STEP_H

#include "exact/table.h"
#include "exact/tree.h"

enum { FC_LEFT, FC_RIGHT, FC_RESULT, FC_ROLES };

/* A variable with two states or more. Its stride, in entries, is 0 in a table that lacks it. */
typedef struct fc_axis {
    uint32_t size;
    uint32_t stride[FC_ROLES];
} fc_axis;

/* The fastest axis is first. */
typedef struct fc_axes {
    unsigned count;
    size_t size;
    fc_axis axis[2 * FC_MAX_WIDTH];
} fc_axes;

static inline void fc_clear_axes(fc_axes *axes)
{
    axes->count = 0;
    axes->size = 1;
}

static inline void fc_add_axis(fc_axes *axes, fc_axis axis)
{
    axes->axis[axes->count++] = axis;
    axes->size *= axis.size;
}

static inline uint32_t fc_least_stride(const fc_axis *axis, unsigned role, unsigned other_role)
{
    return axis->stride[role] < axis->stride[other_role] ? axis->stride[role]
                                                         : axis->stride[other_role];
}

/* Puts the fastest axes of two tables first, so that a cache line is used up once it is read. */
static inline void fc_sort_axes(fc_axes *axes, unsigned role, unsigned other_role)
{
    for (unsigned i = 1; i < axes->count; i++) {
        const fc_axis axis = axes->axis[i];
        const uint32_t key = fc_least_stride(&axis, role, other_role);
        unsigned j = i;
        for (; j > 0 && fc_least_stride(&axes->axis[j - 1], role, other_role) > key; j--) {
            axes->axis[j] = axes->axis[j - 1];
        }
        axes->axis[j] = axis;
    }
}

/* Lists the offsets, in one table, of all places along the axes. */
static inline void fc_list_offsets(const fc_axes *axes, unsigned role, uint32_t *offsets)
{
    size_t size = 1;
    offsets[0] = 0;
    for (const fc_axis *axis = axes->axis; axis < axes->axis + axes->count; axis++) {
        const uint32_t stride = axis->stride[role];
        const size_t end = size * axis->size;
        for (size_t i = size; i < end; i++) {
            offsets[i] = offsets[i - size] + stride;
        }
        size = end;
    }
}

/* A place along the axes from `first` on. */
typedef struct fc_cursor {
    const fc_axes *axes;
    unsigned first;
    size_t offset[FC_ROLES];
    uint8_t place[2 * FC_MAX_WIDTH];
} fc_cursor;

static inline void fc_seek(fc_cursor *cursor, const fc_axes *axes, unsigned first, size_t index)
{
    cursor->axes = axes;
    cursor->first = first;
    memset(cursor->offset, 0, sizeof cursor->offset);
    for (unsigned i = first; i < axes->count; index /= axes->axis[i++].size) {
        cursor->place[i] = (uint8_t)(index % axes->axis[i].size);
        for (unsigned role = 0; role < FC_ROLES; role++) {
            cursor->offset[role] += (size_t)cursor->place[i] * axes->axis[i].stride[role];
        }
    }
}

/* After the last place it returns false, and is back at the first. */
static inline bool fc_advance(fc_cursor *cursor)
{
    for (unsigned i = cursor->first; i < cursor->axes->count; i++) {
        const fc_axis *axis = &cursor->axes->axis[i];
        const bool wraps = ++cursor->place[i] == axis->size;
        for (unsigned role = 0; role < FC_ROLES; role++) {
            cursor->offset[role] += axis->stride[role];
            cursor->offset[role] -= wraps ? (size_t)axis->size * axis->stride[role] : 0;
        }
        if (!wraps) {
            return true;
        }
        cursor->place[i] = 0;
    }
    return false;
}

/* Where steps are done. */
typedef struct fc_workshop {
    fc_run *run;
    fc_arithmetic arithmetic;
    unsigned workers;
    fc_word *shared;
    size_t shared_words;
    fc_word *panels; /* one for each worker */
    size_t panel_words;
} fc_workshop;

enum { FC_SEEN_WORDS = 2 };

/* The left operand is the larger. */
typedef struct fc_step {
    fc_workshop *shop;
    const fc_table *operand[2];
    fc_table *result;
    /* The kept axes start with some of the left operand alone, and then all of the right alone. */
    fc_axes kept, summed;
    unsigned row_axes, column_axes;
    /* As long, in bits, as the largest top word of the result, and the largest word below that. */
    _Atomic uint64_t *seen;
} fc_step;

static inline void fc_note_seen(const fc_step *step, unsigned below_top, uint64_t bits)
{
    _Atomic uint64_t *seen = &step->seen[below_top];
    const uint64_t known = atomic_load_explicit(seen, memory_order_relaxed);
    if (step->shop->workers == 1) {
        atomic_store_explicit(seen, known | bits, memory_order_relaxed);
    } else if (bits > known) {
        *seen |= bits;
    }
}

/* The words that a panel must have for results of this many words to an entry. */
static inline size_t fc_least_panel(size_t words)
{
    return 4 * words + 16;
}

/* These two fill the entries of the result, whose size and exponent are already set. */

/* Entry by entry, for any step. */
fourcolor_status fourcolor__multiply_directly(const fc_step *step);

/* As products of matrices. FOURCOLOR_END, with nothing done, if that does not suit the step. */
fourcolor_status fourcolor__multiply_in_blocks(const fc_step *step);

#endif
