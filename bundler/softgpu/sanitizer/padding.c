#include "softgpu/sanitizer/padding.h"

#include "softgpu/isa/number.h"
#include "softgpu/sanitizer/operand.h"

/* Padding is only ever copied, and lies among members. */
static bool is_copied_from_struct(const StoredValue *value, uint32_t size)
{
    for (unsigned word = 0; 4 * word < size; word++) {
        const Origin *origin = value->origins[word];
        if (value->bits[word] && (origin->computed || origin->surroundings == READ_ALONE))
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

/* A member comes before it. A narrow value that was widened has its defined bits after it. */
static bool is_stored_with_member(const StoredValue *value)
{
    return !(value->bits[0] & 1) || value->origins[0]->surroundings == READ_WITH_WRITTEN;
}

/* Padding fills up to a member's alignment, so it starts no aligned block, here or where it was. */
static bool is_placed_as_padding(const StoredValue *value, uint64_t address, uint32_t size)
{
    uint32_t alignment = size > 4 ? 16 : 8;
    return address % alignment != 0 &&
           (size < 4 || (address - value->origins[0]->offset) % alignment == 0);
}

/* Whether the lanes that store nothing else store it as a copy of structs does: in all of them, if
 * the compiler has split the struct; in every fourth or fewer, if they copy it word by word; or in
 * any, byte by byte. One word among defined ones is rather an array's element that was left out. */
static bool is_spread_as_padding(const MemoryAccess *store, uint64_t bare)
{
    int count = __builtin_popcountll(bare);
    return bare == store->lanes || store->size == 1 ||
           (count > 1 && !(bare & (bare << 1 | bare << 2)));
}

uint64_t padding_lanes(const MemoryAccess *store, const StoredValue values[WAVE_SIZE_LIMIT],
                       uint64_t lanes)
{
    uint64_t with_member = 0;
    uint64_t bare = 0;
    bool are_placed = true;
    EACH_LANE_OF(lane, lanes) {
        const StoredValue *value = &values[lane];
        bool is_copied = is_copied_from_struct(value, store->size);
        if (has_defined_bits(value, store->size)) {
            with_member |= (uint64_t)(is_copied && is_stored_with_member(value)) << lane;
            continue;
        }
        bare |= UINT64_C(1) << lane;
        are_placed &=
            is_copied &&
            is_placed_as_padding(value, store->base + store->offsets->lane[lane], store->size);
    }
    return with_member | (are_placed && is_spread_as_padding(store, bare) ? bare : 0);
}
