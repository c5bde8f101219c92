#include "softgpu/isa/vector/move.h"

#include "softgpu/isa/vector/lanewise.h"

static unsigned words_of(uint32_t size)
{
    return (size + 3) / 4;
}

static bool fault(const Move *move, AddressSpace space, uint64_t address, unsigned lane,
                  const char *detail)
{
    Access access = move->op->operation->access;
    wave_fault(move->wave, move->op, (Fault){space, access, address, move->size, lane, detail});
    return false;
}

/* Out of line, so that a wave with no observer does not even make room for the access. */
__attribute__((cold, noinline)) static void announce_now(const Move *move, AddressSpace space,
                                                         Access access, uint64_t base,
                                                         const Row *offsets, uint64_t lanes)
{
    unsigned first_word = (unsigned)(move->loaded - move->rows);
    if (lanes)
        access_announce(
            move->wave, move->op,
            (MemoryAccess){space, access, move->size, first_word, lanes, base, offsets});
}

static inline void announce(const Move *move, AddressSpace space, Access access, uint64_t base,
                            const Row *offsets, uint64_t lanes)
{
    if (move->wave->observer)
        announce_now(move, space, access, base, offsets, lanes);
}

/* `size` is a constant wherever these are inlined, so each lane's copy is one access of the host's,
 * which another thread cannot see half done. */

static inline void load_each(Row *to, uint32_t size, const uint8_t *base, const Row *offsets,
                             uint64_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        uint32_t words[MOVE_WORDS_LIMIT] = {0};
        memcpy(words, base + offsets->lane[lane], size);
        for (unsigned i = 0; i < words_of(size); i++)
            to[i].lane[lane] = words[i];
    }
}

static inline void store_each(const Row *from, uint32_t size, uint8_t *base, const Row *offsets,
                              uint64_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        uint64_t pairs[2] = {size < 8 ? get_U32(from, lane) : get_U64(from, lane)};
        if (size > 8)
            pairs[1] = get_U64(&from[2], lane);
        memcpy(base + offsets->lane[lane], pairs, size);
    }
}

__attribute__((always_inline)) static inline void load(Move *move, Window window,
                                                       const Row *offsets, uint64_t lanes)
{
    uint32_t size = move->size;
    if (size == 1) {
        load_each(move->loaded, 1, window.base, offsets, lanes);
    } else if (size == 2) {
        load_each(move->loaded, 2, window.base, offsets, lanes);
    } else if (size == 8 && move->op->memory.coherent) {
        load_each(move->loaded, 8, window.base, offsets, lanes);
    } else if (size == 16 && move->op->memory.coherent) {
        load_each(move->loaded, 16, window.base, offsets, lanes);
    } else if (lanes == ALL_LANES) {
        row_gather(move->loaded, size / 4, window.base, offsets, window.last);
    } else {
        Row safe;
        Row read[MOVE_WORDS_LIMIT];
        row_fill(&safe, offsets->lane[first_lane(lanes)]);
        row_merge(&safe, offsets, lanes);
        row_gather(read, size / 4, window.base, &safe, window.last);
        rows_write(move->loaded, read, size / 4, lanes);
    }
}

/* Whether each lane's offset is `step` after the one before. */
static bool are_evenly_spaced(const Row *offsets, uint32_t step)
{
    uint32_t differences = 0;
    EACH_LANE(lane)
        differences |= offsets->lane[lane] ^ (offsets->lane[0] + step * lane);
    return differences == 0;
}

static void store(const Move *move, uint8_t *base, const Row *offsets, uint64_t lanes)
{
    const Row *data = move->data[0];
    if (move->size == 4 && lanes == ALL_LANES && are_evenly_spaced(offsets, 4))
        memcpy(base + offsets->lane[0], data, sizeof *data);
    else if (move->size == 1)
        store_each(data, 1, base, offsets, lanes);
    else if (move->size == 2)
        store_each(data, 2, base, offsets, lanes);
    else if (move->size == 4)
        store_each(data, 4, base, offsets, lanes);
    else if (move->size == 8)
        store_each(data, 8, base, offsets, lanes);
    else if (move->size == 12)
        store_each(data, 12, base, offsets, lanes);
    else
        store_each(data, 16, base, offsets, lanes);
}

/* The LDS follows the wave's mode, which the adders in memory never hear of. */
static unsigned denormals_kept(const Move *move, AddressSpace space)
{
    if (space != SPACE_LDS)
        return move->op->traits & FLUSHES ? 0 : DENORMAL_ALL;
    return move->wave->mode >> (move->size == 8 ? MODE_DENORMAL_DOUBLE : MODE_DENORMAL_SINGLE) & 3;
}

__attribute__((noinline)) static bool combine(Move *move, AddressSpace space, uint8_t *base,
                                              const Row *offsets, uint64_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        uint8_t *place = base + offsets->lane[lane];
        if (address_of(place) % move->size != 0)
            return fault(move, space, space == SPACE_LDS ? offsets->lane[lane] : address_of(place),
                         lane, "an atomic must be aligned");
        uint64_t old = access_atomically(move->op->operation, place, get_U64(move->data[0], lane),
                                         get_U64(move->data[1], lane), denormals_kept(move, space));
        move->loaded[0].lane[lane] = (uint32_t)old;
        if (move->size == 8)
            move->loaded[1].lane[lane] = (uint32_t)(old >> 32);
    }
    return true;
}

/* The offsets of `lanes`, of which there are some, are inside the window. */
__attribute__((always_inline)) static inline bool
move_in_window(Move *move, AddressSpace space, Window window, const Row *offsets, uint64_t lanes)
{
    Access access = move->op->operation->access;
    announce(move, space, access, space == SPACE_LDS ? 0 : address_of(window.base), offsets, lanes);
    if (access == ACCESS_ATOMIC)
        return combine(move, space, window.base, offsets, lanes);
    if (access == ACCESS_READ)
        load(move, window, offsets, lanes);
    else
        store(move, window.base, offsets, lanes);
    return true;
}

/* The lanes whose `size` bytes do not end within `limit`. */
static inline uint64_t lanes_beyond(const Row *offsets, uint32_t size, uint32_t limit)
{
    if (size > limit)
        return ALL_LANES;
    Row beyond;
    EACH_LANE(lane)
        put_MASK(&beyond, lane, offsets->lane[lane] > limit - size);
    return row_signs(&beyond);
}

/* Each word that is not wholly inside reads as 0. */
__attribute__((cold, noinline)) static void read_beyond_lds(Move *move, const Row *offsets,
                                                            uint64_t lanes)
{
    const Workgroup *workgroup = move->wave->workgroup;
    const Row zeros = {0};
    const uint32_t size = move->size;
    Row *loaded = move->loaded;
    move->size = 4;
    for (uint32_t skip = 0; skip < size; skip += 4, move->loaded++) {
        uint64_t inside = lanes & ~lanes_beyond(offsets, skip + 4, workgroup->lds_size);
        Row own;
        EACH_LANE(lane)
            own.lane[lane] = offsets->lane[lane] + skip;
        row_merge(move->loaded, &zeros, lanes);
        announce(move, SPACE_LDS, ACCESS_READ, 0, &own, inside);
        load_each(move->loaded, 4, workgroup->lds, &own, inside);
    }
    move->size = size;
    move->loaded = loaded;
}

/* Beyond the LDS a GPU writes nothing, and Tensile parks idle lanes there on purpose.
 * An offset that is nearer than any it uses, or negative, is taken for a mistake. */
static bool skip_parked(Move *move, const Row *offsets, uint64_t lanes)
{
    enum { NEAREST_PARKING = 0xf00000 };
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        if ((int32_t)offsets->lane[lane] < NEAREST_PARKING || move->op->kind != OP_LDS)
            return fault(move, SPACE_LDS, offsets->lane[lane], lane, NULL);
        for (unsigned i = 0; i < words_of(move->size); i++)
            move->loaded[i].lane[lane] = 0;
    }
    return true;
}

bool move_in_lds(Move *move, const Row *offsets, uint64_t lanes)
{
    const Workgroup *workgroup = move->wave->workgroup;
    uint64_t beyond = lanes_beyond(offsets, move->size, workgroup->lds_size) & lanes;
    if (beyond && move->op->operation->access == ACCESS_READ)
        read_beyond_lds(move, offsets, beyond);
    else if (beyond && !skip_parked(move, offsets, beyond))
        return false;
    lanes &= ~beyond;
    Window window = {workgroup->lds, workgroup->lds_size - move->size};
    return !lanes || move_in_window(move, SPACE_LDS, window, offsets, lanes);
}

/* A lane's bytes are not adjacent from one word to the next. */
static void move_scratch_bytes(Move *move, uint32_t offset, unsigned lane)
{
    Access access = move->op->operation->access;
    uint32_t words[MOVE_WORDS_LIMIT] = {0};
    uint8_t *bytes = (uint8_t *)words;
    for (unsigned i = 0; access == ACCESS_WRITE && i < words_of(move->size); i++)
        words[i] = move->data[0][i].lane[lane];
    for (uint32_t i = 0; i < move->size; i++) {
        uint8_t *word = (uint8_t *)&move->wave->scratch[(offset + i) / 4].lane[lane];
        if (access == ACCESS_WRITE)
            word[(offset + i) % 4] = bytes[i];
        else
            bytes[i] = word[(offset + i) % 4];
    }
    for (unsigned i = 0; access == ACCESS_READ && i < words_of(move->size); i++)
        move->loaded[i].lane[lane] = words[i];
}

bool move_in_scratch(Move *move, const Row *offsets, uint64_t lanes)
{
    Access access = move->op->operation->access;
    uint64_t beyond = lanes_beyond(offsets, move->size, move->wave->scratch_size) & lanes;
    if (beyond)
        return fault(move, SPACE_SCRATCH, offsets->lane[first_lane(beyond)], first_lane(beyond),
                     NULL);
    if (lanes && access == ACCESS_ATOMIC)
        return fault(move, SPACE_SCRATCH, offsets->lane[first_lane(lanes)], first_lane(lanes),
                     "scratch takes no atomics");

    announce(move, SPACE_SCRATCH, access, 0, offsets, lanes);
    while (lanes) {
        uint32_t offset = offsets->lane[first_lane(lanes)];
        if ((offset | move->size) % 4 != 0) {
            move_scratch_bytes(move, offset, first_lane(lanes));
            lanes &= lanes - 1;
            continue;
        }
        Row same;
        EACH_LANE(lane)
            put_MASK(&same, lane, offsets->lane[lane] == offset);
        uint64_t together = row_signs(&same) & lanes;
        Row *rows = &move->wave->scratch[offset / 4];
        if (access == ACCESS_READ)
            rows_write(move->loaded, rows, move->size / 4, together);
        else
            rows_write(rows, move->data[0], move->size / 4, together);
        lanes &= ~together;
    }
    return true;
}

bool move_in_global(Move *move, const Row *addresses, uint64_t lanes)
{
    while (lanes) {
        unsigned first = first_lane(lanes);
        Window window;
        if (!access_window(move->wave, move->op, get_U64(addresses, first), move->size, first,
                           &window))
            return false;

        uint32_t low = (uint32_t)address_of(window.base);
        uint32_t high = (uint32_t)(address_of(window.base) >> 32);
        Row offsets;
        Row inside;
        EACH_LANE(lane) {
            uint32_t own = addresses[0].lane[lane];
            offsets.lane[lane] = own - low;
            put_MASK(&inside, lane,
                     (own - low <= window.last) & (addresses[1].lane[lane] - (own < low) == high));
        }
        uint64_t served = row_signs(&inside) & lanes;
        if (!move_in_window(move, SPACE_GLOBAL, window, &offsets, served))
            return false;
        lanes &= ~served;
    }
    return true;
}

static void widen(Move *move)
{
    const Op *op = move->op;
    Row *value = move->rows;
    if (op->traits & SIGNED) {
        uint32_t width = 8U * op->operation->size;
        EACH_LANE(lane)
            value->lane[lane] = (uint32_t)sign_extend(value->lane[lane], width);
    }
    if (!(op->traits & (LOW_HALF | HIGH_HALF)))
        return;
    /* Error correction cannot write half of a register. */
    unsigned shift = op->traits & HIGH_HALF ? 16 : 0;
    uint32_t kept = move->wave->workgroup->grid->sramecc_off ? 0xffff0000 >> shift : 0;
    const Row *old = &move->wave->vector[op->destination];
    EACH_LANE(lane)
        value->lane[lane] = (value->lane[lane] & 0xffff) << shift | (old->lane[lane] & kept);
}

/* The lanes' values go side by side from where M0 and the instruction's offset point. */
static Op *pass_to_lds(Move *move)
{
    Wave *wave = move->wave;
    const Workgroup *workgroup = wave->workgroup;
    uint32_t start = (wave->scalar[SGPR_M0] & 0x3ffff) + (uint32_t)move->op->immediate;
    move->size = 4 * words_of(move->op->operation->size);
    move->data[0] = move->loaded = move->rows;
    Row offsets;
    EACH_LANE(lane)
        offsets.lane[lane] = start + lane * (move->size == 12 ? 16 : move->size);
    uint64_t beyond = lanes_beyond(&offsets, move->size, workgroup->lds_size) & wave_exec(wave);
    if (beyond) {
        unsigned lane = first_lane(beyond);
        return wave_fault(wave, move->op,
                          (Fault){SPACE_LDS, ACCESS_WRITE, offsets.lane[lane], move->size, lane});
    }
    announce(move, SPACE_LDS, ACCESS_WRITE, 0, &offsets, wave_exec(wave));
    store(move, workgroup->lds, &offsets, wave_exec(wave));
    return move->op + 1;
}

Op *move_finish(Move *move)
{
    Wave *wave = move->wave;
    Op *op = move->op;
    uint64_t lanes = wave_exec(wave);
    if (!op->memory.returns || !lanes)
        return op + 1;
    if (op->operation->size < 4)
        widen(move);
    if (op->memory.to_lds)
        return pass_to_lds(move);
    unsigned words = words_of(op->operation->size) * (op->traits & TWICE ? 2 : 1);
    rows_write(&wave->vector[op->destination], move->rows, words, lanes);
    if (op->memory.coherent)
        return wave_poll(wave, op, lanes ^ move->rows[0].lane[first_lane(lanes)]);
    return op + 1;
}
