#include "softgpu/sanitizer/shadow.h"

#include "softgpu/isa/number.h"
#include "softgpu/sanitizer/operand.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096, PADDED_BLOCK = 16 };

/* A word's bytes share one. */
typedef struct {
    Trace traces[PAGE_BYTES / 4];
    bool is_traced[PAGE_BYTES]; /* it means something only where the byte is undefined */
} Traces;

/* In a shadow's table, NULL is a page that nothing wrote. */
typedef struct ShadowPage {
    uint8_t bits[PAGE_BYTES];
    Traces *traces; /* or NULL */
} ShadowPage;

static const ShadowPage defined_page;

static ShadowPage *page_at(const Shadow *shadow, uint64_t offset)
{
    return shadow->pages[offset / PAGE_BYTES];
}

/* How many of `size` bytes from `offset` are in its page. */
static size_t in_page(uint64_t offset, uint64_t size)
{
    return LESSER(size, PAGE_BYTES - offset % PAGE_BYTES);
}

static void replace_page(Shadow *shadow, uint64_t offset, const ShadowPage *uniform)
{
    ShadowPage *page = page_at(shadow, offset);
    if (page && page != &defined_page) {
        free(page->traces);
        free(page);
    }
    if (page != uniform)
        shadow->pages[offset / PAGE_BYTES] = pointer_to(address_of(uniform));
}

void Shadow_cleanup(Shadow *shadow)
{
    for (uint64_t offset = 0; offset < shadow->size; offset += PAGE_BYTES)
        replace_page(shadow, offset, NULL);
    free((void *)shadow->pages);
    *shadow = (Shadow){0};
}

void shadow_reset(Shadow *shadow, uint64_t size)
{
    Shadow_cleanup(shadow);
    shadow->size = size;
    if (size > 0)
        shadow->pages = allocated(calloc(size / PAGE_BYTES + 1, sizeof *shadow->pages));
}

/* The page, with bits of its own that may be changed. */
static ShadowPage *own_page(Shadow *shadow, uint64_t offset)
{
    ShadowPage *old = page_at(shadow, offset);
    if (old && old != &defined_page)
        return old;
    ShadowPage *page = allocated(malloc(sizeof *page));
    memset(page->bits, old ? 0 : UINT8_MAX, sizeof page->bits);
    page->traces = NULL;
    return shadow->pages[offset / PAGE_BYTES] = page;
}

static uint8_t byte_at(const Shadow *shadow, uint64_t offset)
{
    if (offset >= shadow->size)
        return 0;
    const ShadowPage *page = page_at(shadow, offset);
    return page ? page->bits[offset % PAGE_BYTES] : UINT8_MAX;
}

static bool is_in_one_page(const Shadow *shadow, uint64_t offset, unsigned size)
{
    return offset % PAGE_BYTES + size <= PAGE_BYTES && offset + size <= shadow->size;
}

static inline uint32_t get(const Shadow *shadow, uint64_t offset, unsigned size)
{
    uint32_t bits = 0;
    if (size == 4 && is_in_one_page(shadow, offset, 4)) {
        const ShadowPage *page = page_at(shadow, offset);
        if (!page)
            return UINT32_MAX;
        memcpy(&bits, &page->bits[offset % PAGE_BYTES], 4);
        return bits;
    }
    for (unsigned i = 0; i < size; i++)
        bits |= (uint32_t)byte_at(shadow, offset + i) << 8 * i;
    return bits;
}

uint32_t shadow_get(const Shadow *shadow, uint64_t offset, unsigned size)
{
    return get(shadow, offset, size);
}

static void set_byte(Shadow *shadow, uint64_t offset, uint8_t bits, const Trace *trace)
{
    if (!bits && !byte_at(shadow, offset))
        return;
    ShadowPage *page = own_page(shadow, offset);
    size_t place = offset % PAGE_BYTES;
    page->bits[place] = bits;
    if (!bits)
        return;
    if (offset < shadow->defined_below)
        shadow->defined_below = offset;
    if (trace && !page->traces)
        page->traces = allocated(calloc(1, sizeof *page->traces));
    if (trace)
        page->traces->traces[place / 4] = *trace;
    if (page->traces)
        page->traces->is_traced[place] = trace;
}

void shadow_set(Shadow *shadow, uint64_t offset, unsigned size, uint32_t bits, const Trace *trace)
{
    for (unsigned i = 0; i < size; i++)
        set_byte(shadow, offset + i, (uint8_t)(bits >> 8 * i), trace);
}

/* Moves `defined_below` on as far as it can go, and frees the pages that it passes. */
static void settle(Shadow *shadow)
{
    uint64_t offset = shadow->defined_below & ~UINT64_C(3);
    while (offset < shadow->size && !get(shadow, offset, 4)) {
        offset += page_at(shadow, offset) == &defined_page ? in_page(offset, PAGE_BYTES) : 4;
        if (offset % PAGE_BYTES == 0)
            replace_page(shadow, offset - 1, &defined_page);
    }
    shadow->defined_below = LESSER(offset, shadow->size);
}

/* Inactive lanes count too, so that it becomes vector code. */
static bool is_below_undefined(const ShadowAccess *at)
{
    uint64_t limit = at->shadow->defined_below;
    uint64_t reach = at->base + at->access->size;
    if (limit == at->shadow->size)
        return true;
    if (limit < reach || at->lane_step)
        return false;
    uint32_t last = (uint32_t)LESSER(limit - reach, INT32_MAX);
    uint32_t signs = 0;
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT / 2; lane++) {
        uint32_t low = at->access->offsets->lane[lane];
        uint32_t high = at->access->offsets->lane[lane + WAVE_SIZE_LIMIT / 2];
        signs |= (last - low) | (at->access->lanes >> 32 ? last - high : 0);
    }
    return !(signs >> 31);
}

uint64_t shadow_undefined_lanes(const ShadowAccess *at)
{
    if (is_below_undefined(at))
        return 0;
    const Shadow *shadow = at->shadow;
    uint32_t size = at->access->size;
    uint64_t lanes = 0;
    EACH_LANE_OF(lane, at->access->lanes) {
        uint64_t offset = shadow_offset(at, lane);
        uint32_t bits = 0;
        for (uint32_t skip = 0; skip < size; skip += 4)
            bits |= get(shadow, offset + skip, LESSER(size, 4));
        lanes |= (uint64_t)(bits != 0) << lane;
    }
    return lanes;
}

static void define_in_page(Shadow *shadow, uint64_t offset, size_t size)
{
    if (page_at(shadow, offset) != &defined_page)
        memset(&own_page(shadow, offset)->bits[offset % PAGE_BYTES], 0, size);
}

void shadow_define_lanes(const ShadowAccess *at, uint64_t lanes)
{
    if (is_below_undefined(at))
        return;
    uint32_t size = at->access->size;
    EACH_LANE_OF(lane, lanes) {
        uint64_t offset = shadow_offset(at, lane);
        size_t first = in_page(offset, size);
        define_in_page(at->shadow, offset, first);
        if (first < size)
            define_in_page(at->shadow, offset + first, size - first);
    }
    settle(at->shadow);
}

const Trace *shadow_trace(const Shadow *shadow, uint64_t offset)
{
    const ShadowPage *page = page_at(shadow, offset);
    size_t place = offset % PAGE_BYTES;
    if (!page || !page->traces || !page->bits[place] || !page->traces->is_traced[place])
        return NULL;
    return &page->traces->traces[place / 4];
}

const Trace *shadow_next_trace(const Shadow *shadow, uint64_t *offset, uint64_t end)
{
    while (*offset < end) {
        const Trace *trace = shadow_trace(shadow, *offset);
        if (trace)
            return trace;
        const ShadowPage *page = page_at(shadow, *offset);
        *offset += page && page->traces ? 1 : in_page(*offset, PAGE_BYTES);
    }
    return NULL;
}

bool shadow_is_beside_defined(const Shadow *shadow, uint64_t offset)
{
    uint64_t start = offset - offset % PADDED_BLOCK;
    for (uint64_t each = start; each < LESSER(start + PADDED_BLOCK, shadow->size); each++) {
        if (byte_at(shadow, each) != UINT8_MAX)
            return true;
    }
    return false;
}

static bool is_whole_page(const Shadow *shadow, uint64_t offset, size_t size)
{
    return offset % PAGE_BYTES == 0 && (size == PAGE_BYTES || offset + size == shadow->size);
}

void shadow_define(Shadow *shadow, uint64_t offset, uint64_t size)
{
    for (size_t piece = 0; size > 0; offset += piece, size -= piece) {
        piece = in_page(offset, size);
        if (is_whole_page(shadow, offset, piece))
            replace_page(shadow, offset, &defined_page);
        else
            define_in_page(shadow, offset, piece);
    }
    settle(shadow);
}

void shadow_forget(Shadow *shadow, uint64_t offset, uint64_t size)
{
    shadow->defined_below = LESSER(shadow->defined_below, offset);
    for (size_t piece = 0; size > 0; offset += piece, size -= piece) {
        piece = in_page(offset, size);
        if (!page_at(shadow, offset) || is_whole_page(shadow, offset, piece)) {
            replace_page(shadow, offset, NULL);
            continue;
        }
        ShadowPage *page = own_page(shadow, offset);
        memset(&page->bits[offset % PAGE_BYTES], UINT8_MAX, piece);
        if (page->traces)
            memset(&page->traces->is_traced[offset % PAGE_BYTES], false, piece);
    }
}

/* Both pieces are within a page. */
static void copy_piece(Shadow *to, uint64_t to_offset, const Shadow *from, uint64_t offset,
                       size_t size)
{
    const ShadowPage *source = page_at(from, offset);
    if (source == &defined_page) {
        shadow_define(to, to_offset, size);
        return;
    }
    if (!source) {
        shadow_forget(to, to_offset, size);
        return;
    }
    to->defined_below = LESSER(to->defined_below, to_offset);
    ShadowPage *target = own_page(to, to_offset);
    if (!source->traces && !target->traces) {
        memmove(&target->bits[to_offset % PAGE_BYTES], &source->bits[offset % PAGE_BYTES], size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        set_byte(to, to_offset + i, byte_at(from, offset + i), shadow_trace(from, offset + i));
}

void shadow_copy(Shadow *to, uint64_t to_offset, const Shadow *from, uint64_t offset, uint64_t size)
{
    for (uint64_t done = 0, piece = 0; done < size; done += piece) {
        piece = in_page(to_offset + done, in_page(offset + done, size - done));
        copy_piece(to, to_offset + done, from, offset + done, piece);
    }
}
