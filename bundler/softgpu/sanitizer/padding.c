#include "softgpu/sanitizer/padding.h"

#include "softgpu/isa/number.h"
#include "softgpu/sanitizer/operand.h"

/* Padding is only ever copied. A whole word of it comes of a member that is aligned to 8 bytes or
 * more, so it stays at its place in those. */
static bool is_copied_in_place(const StoredValue *value, uint64_t address, uint32_t size)
{
    for (unsigned word = 0; 4 * word < size; word++) {
        const Origin *origin = value->origins[word];
        if (!origin)
            continue;
        uint64_t place = address + 4 * word;
        bool is_word = value->bits[word] == UINT32_MAX && (place | origin->offset) % 4 == 0;
        if (origin->computed || (is_word && (place - origin->offset) % 8 != 0))
            return false;
    }
    return true;
}

static bool has_defined_bits(const StoredValue *value, uint32_t size)
{
    for (unsigned word = 0; 4 * word < size; word++) {
        if (value->bits[word] != UINT32_MAX >> 8 * (4 - LESSER(size, 4)))
            return true;
    }
    return false;
}

/* A narrow value that was widened has defined bits too, but only after it. */
static bool is_stored_with_member(const StoredValue *value)
{
    return !(value->bits[0] & 1) || value->origins[0]->surroundings == READ_WITH_WRITTEN;
}

/* Padding follows a member and fills up to an alignment, so it starts no aligned block. */
static bool is_after_member(const StoredValue *value, uint64_t address, uint32_t size)
{
    return value->origins[0]->surroundings != READ_ALONE && address % (size > 4 ? 16 : 8) != 0;
}

/* Whether the lanes that store nothing else are as in a copy of structs: all of them, if the
 * compiler has split the struct; every third or fewer, if they copy it word by word; or any, byte
 * by byte. One word among defined ones is rather an array's element that was left out. */
static bool is_spread_as_padding(const MemoryAccess *store, uint64_t bare)
{
    return bare == store->lanes || store->size == 1 ||
           (__builtin_popcountll(bare) > 1 && !(bare & (bare << 1 | bare << 2)));
}

uint64_t padding_lanes(const MemoryAccess *store, const StoredValue values[WAVE_SIZE_LIMIT],
                       uint64_t lanes)
{
    uint64_t with_member = 0;
    uint64_t bare = 0;
    bool are_after_members = true;
    EACH_LANE_OF(lane, lanes) {
        const StoredValue *value = &values[lane];
        uint64_t address = store->base + store->offsets->lane[lane];
        bool is_copied = is_copied_in_place(value, address, store->size);
        if (has_defined_bits(value, store->size)) {
            with_member |= (uint64_t)(is_copied && is_stored_with_member(value)) << lane;
        } else {
            bare |= UINT64_C(1) << lane;
            are_after_members &= is_copied && is_after_member(value, address, store->size);
        }
    }
    return with_member | (are_after_members && is_spread_as_padding(store, bare) ? bare : 0);
}
