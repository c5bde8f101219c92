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
    unsigned first_word = (unsigned)(move->loaded - move->results);
    if (lanes)
        access_announce(move->wave, move->op,
                        (MemoryAccess){space, access, move->size, first_word, lanes, base, offsets,
                                       move->data[0]});
}

static inline void announce(const Move *move, AddressSpace space, Access access, uint64_t base,
                            const Row *offsets, uint64_t lanes)
{
    if (move->wave->observer)
        announce_now(move, space, access, base, offsets, lanes);
}

/* Calls a function whose argument `bytes` is to be a constant. */
#define FOR_SIZE(size, call)                                                                       \
    do {                                                                                           \
        if ((size) == 4) {                                                                         \
            enum { bytes = 4 };                                                                    \
            call;                                                                                  \
        } else if ((size) == 8) {                                                                  \
            enum { bytes = 8 };                                                                    \
            call;                                                                                  \
        } else if ((size) == 16) {                                                                 \
            enum { bytes = 16 };                                                                   \
            call;                                                                                  \
        } else if ((size) == 2) {                                                                  \
            enum { bytes = 2 };                                                                    \
            call;                                                                                  \
        } else if ((size) == 1) {                                                                  \
            enum { bytes = 1 };                                                                    \
            call;                                                                                  \
        } else {                                                                                   \
            enum { bytes = 12 };                                                                   \
            call;                                                                                  \
        }                                                                                          \
    } while (0)

static void load(const Move *move, Window window, const Row *offsets, uint64_t lanes)
{
    Row *to = move->loaded;
    FOR_SIZE(move->size, row_gather(to, bytes, window.base, offsets, window.last, lanes));
}

static void store(const Move *move, uint8_t *base, const Row *offsets, uint64_t lanes)
{
    const Row *from = move->data[0];
    FOR_SIZE(move->size, row_scatter(base, offsets, bytes, from, lanes));
}

/* The LDS follows the wave's mode, which the adders in memory never hear of. */
static unsigned denormals_kept(const Move *move, AddressSpace space)
{
    if (space != SPACE_LDS)
        return move->op->traits & FLUSHES ? 0 : DENORMAL_ALL;
    return move->wave->mode >> (move->size == 8 ? MODE_DENORMAL_DOUBLE : MODE_DENORMAL_SINGLE) & 3;
}

__attribute__((noinline)) static bool combine(Move *move, AddressSpace space, Window window,
                                              const Row *offsets, uint64_t lanes)
{
    uint8_t *base = window.base;
    const unsigned count = lanes_reach(lanes);
    const uint32_t start = (uint32_t)address_of(base);
    const uint32_t odd_bits = move->size - 1;
    Row is_odd;
    EACH_LANE_BELOW(lane, count)
        put_MASK(&is_odd, lane, (start + offsets->lane[lane]) & odd_bits);
    uint64_t odd = row_signs_below(&is_odd, count) & lanes;
    if (odd) {
        uint8_t *origin = space == SPACE_LDS ? move->wave->workgroup->lds : NULL;
        uint64_t address = address_of(base) - address_of(origin) + offsets->lane[first_lane(odd)];
        return fault(move, space, address, first_lane(odd), "an atomic must be aligned");
    }
    Grid *grid = move->wave->workgroup->grid;
    bool is_alone = window.is_device && !grid->is_shared;
    if (is_alone)
        grid->atomics += (uint64_t)__builtin_popcountll(lanes);
    move->op->operation->combine(&(Atomics){base,
                                            offsets,
                                            lanes,
                                            {move->data[0], move->data[1]},
                                            move->loaded,
                                            denormals_kept(move, space),
                                            space != SPACE_LDS && !is_alone});
    return true;
}

/* False if the offsets have none of the usual steps. */
static ALWAYS_INLINE bool move_at_once(const Move *move, AddressSpace space, uint8_t *base,
                                       const Ends *offsets, unsigned count)
{
    const Access access = move->op->operation->access;
    const uint32_t size = move->size;
    const bool loads = access == ACCESS_READ && (size <= 4 || !move->op->memory.coherent);
    if (!ends_are_zero(ends_out_of_step(*offsets, size)))
        return loads && size >= 4 && load_words(move->loaded, size, space, base, offsets, count);
    if (loads)
        FOR_SIZE(size, load_side_by_side(move->loaded, bytes, space, base, offsets, count));
    else if (access == ACCESS_WRITE)
        FOR_SIZE(size, store_side_by_side(space, base, offsets, bytes, move->data[0], count));
    else
        return false;
    return true;
}

static inline bool move_each(Move *move, AddressSpace space, Window window, const Row *offsets,
                             uint64_t lanes)
{
    const Access access = move->op->operation->access;
    if (access == ACCESS_ATOMIC)
        return combine(move, space, window, offsets, lanes);
    if (access == ACCESS_READ)
        load(move, window, offsets, lanes);
    else
        store(move, window.base, offsets, lanes);
    return true;
}

/* The offsets of `lanes`, of which there are some, are inside the window. */
static bool move_in_window(Move *move, AddressSpace space, Window window, const Row *offsets,
                           uint64_t lanes)
{
    announce(move, space, move->op->operation->access,
             space == SPACE_LDS ? 0 : address_of(window.base), offsets, lanes);
    const unsigned count = lanes_reach(lanes);
    Ends ramp = {0};
    if (lanes == first_lanes(count) && offsets->lane[1] - offsets->lane[0] <= move->size &&
        rises_evenly(offsets, count, &ramp) && move_at_once(move, space, window.base, &ramp, count))
        return true;
    return move_each(move, space, window, offsets, lanes);
}

bool move_along(Move *move, AddressSpace space, Window window, const Ends *offsets)
{
    const Wave *wave = move->wave;
    if (move_at_once(move, space, window.base, offsets, wave->size))
        return true;
    Row row;
    row_of_ramp(&row, offsets, wave->size);
    return move_each(move, space, window, &row, wave->lanes);
}

static void add_to_lanes(Row *sums, uint32_t base, const Row *own, uint64_t lanes)
{
    EACH_LANE_BELOW(lane, lanes_reach(lanes))
        sums->lane[lane] = base + own->lane[lane];
}

/* Those of `lanes` whose `size` bytes do not end within `limit`. */
static inline uint64_t lanes_beyond(const Row *offsets, uint32_t size, uint32_t limit,
                                    uint64_t lanes)
{
    if (size > limit)
        return lanes;
    const uint32_t last = limit - size;
    const unsigned count = lanes_reach(lanes);
    if (row_is_at_most(offsets, last, count))
        return 0;
    Row beyond;
    EACH_LANE_BELOW(lane, count)
        put_MASK(&beyond, lane, offsets->lane[lane] > last);
    return row_signs_below(&beyond, count) & lanes;
}

/* Each word that is not wholly inside reads as 0. */
__attribute__((cold, noinline)) static void read_beyond_lds(Move *move, const Row *offsets,
                                                            uint64_t lanes)
{
    const Workgroup *workgroup = move->wave->workgroup;
    const uint32_t size = move->size;
    Row *loaded = move->loaded;
    move->size = 4;
    for (uint32_t skip = 0; skip < size; skip += 4, move->loaded++) {
        uint64_t inside = lanes & ~lanes_beyond(offsets, skip + 4, workgroup->lds_size, lanes);
        Row own;
        add_to_lanes(&own, skip, offsets, lanes);
        row_merge(move->loaded, &zero_row, lanes);
        announce(move, SPACE_LDS, ACCESS_READ, 0, &own, inside);
        gather_each(move->loaded, 4, workgroup->lds, &own, inside);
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

__attribute__((noinline)) static bool move_in_and_beyond_lds(Move *move, uint32_t base,
                                                             const Row *own, uint64_t lanes)
{
    const Workgroup *workgroup = move->wave->workgroup;
    Row offsets;
    add_to_lanes(&offsets, base, own, lanes);
    uint64_t beyond = lanes_beyond(&offsets, move->size, workgroup->lds_size, lanes);
    if (beyond && move->op->operation->access == ACCESS_READ)
        read_beyond_lds(move, &offsets, beyond);
    else if (beyond && !skip_parked(move, &offsets, beyond))
        return false;
    lanes &= ~beyond;
    Window window = {workgroup->lds, workgroup->lds_size - move->size};
    return !lanes || move_in_window(move, SPACE_LDS, window, &offsets, lanes);
}

bool move_in_lds(Move *move, uint32_t base, const Row *own, uint64_t lanes)
{
    const Workgroup *workgroup = move->wave->workgroup;
    uint32_t rest = workgroup->lds_size - base;
    if (!lanes || base > workgroup->lds_size || move->wave->observer ||
        lanes_beyond(own, move->size, rest, lanes))
        return move_in_and_beyond_lds(move, base, own, lanes);
    return move_in_window(move, SPACE_LDS, (Window){workgroup->lds + base, rest - move->size}, own,
                          lanes);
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

bool move_in_scratch(Move *move, uint32_t base, const Row *own, uint64_t lanes)
{
    const unsigned count = lanes_reach(lanes);
    Row offsets[1];
    add_to_lanes(offsets, base, own, lanes);
    Access access = move->op->operation->access;
    uint64_t beyond = lanes_beyond(offsets, move->size, move->wave->scratch_size, lanes);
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
        EACH_LANE_BELOW(lane, count)
            put_MASK(&same, lane, offsets->lane[lane] == offset);
        uint64_t together = row_signs_below(&same, count) & lanes;
        Row *rows = &move->wave->scratch[offset / 4];
        if (access == ACCESS_READ)
            rows_write(move->loaded, rows, move->size / 4, together);
        else
            rows_write(rows, move->data[0], move->size / 4, together);
        lanes &= ~together;
    }
    return true;
}

/* Gives the lanes that are inside the window, and their offsets in it. */
static inline uint64_t find_offsets(Row *offsets, Window window, const Addresses *addresses,
                                    uint64_t lanes)
{
    const uint64_t origin = address_of(window.base) - addresses->base;
    const uint32_t low = (uint32_t)origin;
    const uint32_t high = (uint32_t)(origin >> 32);
    uint64_t outside = 0;
    EACH_HALF(start, lanes_reach(lanes)) {
        _Alignas(Row) uint32_t signs[HALF_ROW];
        EACH_LANE_FROM(lane, start) {
            uint32_t own = addresses->low->lane[lane];
            uint32_t offset = own - low;
            bool is_near = addresses->high->lane[lane] - (own < low) == high;
            offsets->lane[lane] = offset;
            signs[lane - start] = offset | (window.last - offset) | (is_near ? 0 : UINT32_MAX);
        }
        outside |= (uint64_t)half_signs(signs) << start;
    }
    return lanes & ~outside;
}

static inline uint64_t lane_address(const Addresses *addresses, unsigned lane)
{
    return addresses->base +
           (addresses->low->lane[lane] | (uint64_t)addresses->high->lane[lane] << 32);
}

bool move_in_global(Move *move, const Addresses *addresses, uint64_t lanes)
{
    while (lanes) {
        unsigned first = first_lane(lanes);
        Window window;
        if (!access_window(move->wave, move->op, lane_address(addresses, first), move->size, first,
                           &window))
            return false;

        Row offsets;
        uint64_t served = find_offsets(&offsets, window, addresses, lanes);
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
        EACH_LANE_BELOW(lane, move->wave->size)
            value->lane[lane] = (uint32_t)sign_extend(value->lane[lane], width);
    }
    if (!(op->traits & (LOW_HALF | HIGH_HALF)))
        return;
    /* Error correction cannot write half of a register. */
    unsigned shift = op->traits & HIGH_HALF ? 16 : 0;
    uint32_t kept = move->wave->workgroup->grid->sramecc_off ? 0xffff0000 >> shift : 0;
    const Row *old = &move->wave->vector[op->destination];
    EACH_LANE_BELOW(lane, move->wave->size)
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
    uint64_t beyond = lanes_beyond(&offsets, move->size, workgroup->lds_size, wave_exec(wave));
    if (beyond) {
        unsigned lane = first_lane(beyond);
        return wave_fault(wave, move->op,
                          (Fault){SPACE_LDS, ACCESS_WRITE, offsets.lane[lane], move->size, lane});
    }
    announce(move, SPACE_LDS, ACCESS_WRITE, 0, &offsets, wave_exec(wave));
    store(move, workgroup->lds, &offsets, wave_exec(wave));
    return move->op + 1;
}

Op *move_deliver(Move *move)
{
    Wave *wave = move->wave;
    Op *op = move->op;
    uint64_t lanes = wave_exec(wave);
    if (!lanes)
        return op + 1;
    if (op->operation->size < 4)
        widen(move);
    if (op->memory.to_lds)
        return pass_to_lds(move);
    unsigned words = words_of(op->operation->size) * (op->traits & TWICE ? 2 : 1);
    if (move->results == move->rows)
        rows_write(&wave->vector[op->destination], move->rows, words, lanes);
    if (op->memory.coherent)
        return wave_poll(wave, op, lanes ^ move->results->lane[first_lane(lanes)]);
    return op + 1;
}
