/* The accesses of kernels that a later one may race with, kept by lines of memory or LDS. */
#pragma once

#include "softgpu/sanitizer/footprint.h"
#include "softgpu/sanitizer/releases.h"

typedef enum __attribute__((packed)) {
    RECORD_READ,
    RECORD_ATOMIC_READ,
    RECORD_WRITE,
    RECORD_ATOMIC_WRITE,
} RecordKind;

/* Whether the source asked for an atomic access. Machine code does not always show it. */
typedef enum { NOT_ATOMIC, MAYBE_ATOMIC, ATOMIC } Atomicity;

#define SERIAL_MASK ((UINT64_C(1) << 40) - 1)

/* One instruction's access to some bytes of a line. */
typedef struct {
    uint64_t bytes;
    uint64_t wave : 40; /* its serial number, among those of all launches */
    uint64_t near : 2;  /* its Atomicity, to the waves of its workgroup */
    uint64_t far : 2;   /* and to all others */
    uint64_t channel : 3;
    uint64_t modifies : 1;  /* it reads and writes in one step */
    uint64_t exchanges : 1; /* as locks do: by a swap, with or without a comparison */
    uint64_t returns : 1;   /* the wave learns what was there */
    uint32_t time;          /* in its wave */
    Release release;        /* of a write: what comes with its value */
    int32_t pc;             /* from the kernel's entry */
    LaneLayout layout;
    RecordKind kind;
} Record;

static inline bool record_writes(const Record *record)
{
    return record->kind >= RECORD_WRITE;
}

/* The oldest record is first. Start it as `{0}`. */
typedef struct {
    Record *records;
    uint32_t count;
    uint32_t capacity;
} Line;

void Line_cleanup(Line *line);
void line_grow(Line *line);

/* The lines of all memory. Only pages that were touched take room. Start it as `{0}`. */
typedef struct {
    void *root;
    uint64_t line_count;
    uint64_t recent_number; /* of the page that `recent` is */
    Line *recent;
} History;

void History_cleanup(History *history);

enum { LINES_PER_PAGE = 64 };

/* The lines of a page, by its number. The first makes it if need be; the second may give NULL. */
Line *history_page(History *history, uint64_t number);
Line *history_find_page(const History *history, uint64_t number);

/* The line of that number. */
static inline Line *history_line(History *history, uint64_t number)
{
    if (!history->recent || history->recent_number != number / LINES_PER_PAGE) {
        history->recent_number = number / LINES_PER_PAGE;
        history->recent = history_page(history, history->recent_number);
    }
    return &history->recent[number % LINES_PER_PAGE];
}

void history_forget(History *history, uint64_t address, uint64_t size);
