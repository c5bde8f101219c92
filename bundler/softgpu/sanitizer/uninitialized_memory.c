/* What loads, stores and atomics do with undefined bits. */
#include "softgpu/sanitizer/uninitialized.h"

#include "softgpu/isa/number.h"
#include "softgpu/isa/transpose.h"
#include "softgpu/sanitizer/padding.h"
#include "softgpu/sanitizer/uninitialized_state.h"

/* One announced access. */
typedef struct {
    UninitializedGroup *group;
    RegisterShadow *registers;
    const Wave *wave;
    const Op *op;
    ShadowAccess at;
    Instance instance; /* made when it is first needed */
} Transfer;

static Site site_of(const Transfer *transfer, uint64_t lane, const char *deed)
{
    bool is_scalar = transfer->op->kind == OP_SCALAR_MEMORY;
    return site_of_wave(transfer->group->task, transfer->wave, transfer->op,
                        is_scalar ? WHOLE_WAVE : (unsigned)lane, deed);
}

static Instance instance_in(Transfer *transfer, uint64_t lane)
{
    Uninitialized *detector = transfer->group->detector;
    if (!transfer->instance.accessor) {
        const MemoryAccess *access = transfer->at.access;
        Site site = site_of(transfer, lane, NULL);
        Location location = location_of_address(detector->memory, access->space, access->base);
        transfer->instance = instance_of(&detector->accessors, &site, &location);
    }
    if (transfer->instance.lane != WHOLE_WAVE)
        transfer->instance.lane = (uint8_t)lane;
    return transfer->instance;
}

static unsigned word_size(const Transfer *transfer)
{
    return LESSER(transfer->at.access->size, 4);
}

static unsigned word_count(const Transfer *transfer)
{
    return (transfer->at.access->size + 3) / 4;
}

static uint32_t word_bits(const Transfer *transfer)
{
    return UINT32_MAX >> 8 * (4 - word_size(transfer));
}

static uint32_t bits_at(const Transfer *transfer, uint64_t lane, unsigned word)
{
    return shadow_get(transfer->at.shadow, shadow_offset(&transfer->at, lane) + 4 * word,
                      word_size(transfer));
}

static Surroundings surroundings_of(const Transfer *transfer, uint64_t lane, uint64_t offset)
{
    for (unsigned word = 0; word < word_count(transfer); word++) {
        if (bits_at(transfer, lane, word) != word_bits(transfer))
            return READ_WITH_WRITTEN;
    }
    return shadow_is_beside_defined(transfer->at.shadow, offset) ? READ_BESIDE_WRITTEN : READ_ALONE;
}

/* Of a word in memory with those undefined bits. If nothing wrote them, it is this very read. */
static Origin origin_at(Transfer *transfer, uint64_t lane, unsigned word, uint32_t bits)
{
    const ShadowAccess *at = &transfer->at;
    uint64_t start = shadow_offset(at, lane) + 4 * word;
    for (unsigned byte = 0; byte < 4 && bits >> 8 * byte; byte++) {
        const Trace *trace = shadow_trace(at->shadow, start + byte);
        if (trace)
            return trace->origin;
    }
    uint64_t offset = start + (unsigned)__builtin_ctz(bits) / 8;
    return (Origin){instance_in(transfer, lane),
                    (offset - lane * at->lane_step) & ((UINT64_C(1) << 56) - 1),
                    surroundings_of(transfer, lane, offset) & 3U};
}

/* Where a narrow load puts its bits in the register. */
static uint32_t widened(const Op *op, uint32_t bits)
{
    if (op->operation->size >= 4)
        return bits;
    if (op->traits & SIGNED)
        bits = (uint32_t)sign_extend(bits, 8U * op->operation->size);
    if (op->traits & (LOW_HALF | HIGH_HALF))
        return (bits & 0xffff) << (op->traits & HIGH_HALF ? 16 : 0);
    return bits;
}

/* Gives the destination what the staging registers hold, dealt out among the lanes as the op does.
 */
static void transpose(RegisterShadow *registers, const Wave *wave, const Op *op)
{
    unsigned words = op->operation->size / 4U;
    Row rows[STAGING_REGISTERS] = {0};
    for (unsigned word = 0; word < words; word++) {
        if (registers->lanes[FIRST_STAGING_REGISTER + word])
            rows[word] = registers->rows[FIRST_STAGING_REGISTER + word]->bits;
    }
    transpose_loaded(op, rows);
    for (unsigned word = 0; word < words; word++) {
        EACH_LANE_OF(lane, wave_exec(wave))
            register_shadow_set(
                registers, FIRST_VECTOR_REGISTER + op->destination + word, lane,
                rows[word].lane[lane],
                register_shadow_origin(registers, FIRST_STAGING_REGISTER, words, word, lane));
    }
}

static void load(Transfer *transfer, uint64_t lanes)
{
    const Op *op = transfer->op;
    RegisterShadow *registers = transfer->registers;
    bool transposes = op->operation->execute && !(op->traits & NO_ADDRESS);
    bool is_staged = op->memory.to_lds || transposes;
    unsigned first = transfer->at.access->first_word +
                     (is_staged ? FIRST_STAGING_REGISTER : transfer_file(op) + op->destination);
    EACH_LANE_OF(lane, lanes) {
        for (unsigned word = 0; word < word_count(transfer); word++) {
            uint32_t bits = bits_at(transfer, lane, word);
            if (!bits)
                continue;
            Origin origin = origin_at(transfer, lane, word, bits);
            uint32_t kept = register_shadow_get(registers, first + word, lane);
            register_shadow_set(registers, first + word, lane, widened(op, bits) | kept, &origin);
        }
    }
    if (transposes)
        transpose(registers, transfer->wave, op);
}

/* The first of the registers that a store takes its words from. */
static unsigned stored_register(const Transfer *transfer)
{
    const Op *op = transfer->op;
    if (op->memory.to_lds)
        return FIRST_STAGING_REGISTER;
    unsigned words = (op->operation->size + 3U) / 4;
    unsigned word = transfer->at.access->first_word;
    return transfer_file(op) + op->memory.data[word / words] + word % words;
}

/* Returns the lanes that store an undefined bit, and fills in their values. */
static uint64_t gather_stored(const Transfer *transfer, StoredValue values[WAVE_SIZE_LIMIT])
{
    const RegisterShadow *registers = transfer->registers;
    unsigned first = stored_register(transfer);
    unsigned shift = transfer->op->traits & HIGH_HALF ? 16 : 0;
    uint64_t lanes = 0;
    EACH_LANE_OF(lane, register_shadow_lanes(registers, first, word_count(transfer)) &
                           transfer->at.access->lanes) {
        for (unsigned word = 0; word < word_count(transfer); word++) {
            uint32_t bits =
                register_shadow_get(registers, first + word, lane) >> shift & word_bits(transfer);
            values[lane].bits[word] = bits;
            values[lane].origins[word] =
                bits ? register_shadow_origin(registers, first + word, 1, 0, lane) : NULL;
            lanes |= (uint64_t)(bits != 0) << lane;
        }
    }
    return lanes;
}

/* Only printf and malloc store to the runtime's own memory. */
static bool is_message(const Transfer *transfer)
{
    return kind_at(transfer->group->detector, transfer->at.access->base) == ALLOCATION_RUNTIME;
}

/* For a store to memory with no shadow. In the device's own, the value is lost sight of. */
static void report_if_seen_by_host(const Transfer *transfer, const Origin *origin, uint64_t lanes)
{
    const Uninitialized *detector = transfer->group->detector;
    if (kind_at(detector, transfer->at.access->base) == ALLOCATION_DEVICE)
        return;
    const char *deed = is_message(transfer) ? "sends its value to the host, as printf does"
                                            : "stores its value where the host sees it";
    origin_report(detector->findings, origin, site_of(transfer, first_lane(lanes), deed), NULL,
                  (uint64_t)__builtin_popcountll(lanes));
}

static void need_shadow(Transfer *transfer)
{
    Uninitialized *detector = transfer->group->detector;
    if (transfer->at.shadow)
        return;
    ShadowPlace place =
        device_shadow_need(&detector->device, detector->memory, transfer->at.access->base);
    transfer->at.shadow = place.shadow;
    transfer->at.base = place.offset;
}

/* Padding in the device's memory is as if nothing had written it. */
static void store_undefined(Transfer *transfer, const StoredValue values[WAVE_SIZE_LIMIT],
                            uint64_t lanes)
{
    const ShadowAccess *at = &transfer->at;
    bool is_global = at->access->space == SPACE_GLOBAL;
    uint64_t padding =
        is_global && !is_message(transfer) ? padding_lanes(at->access, values, lanes) : 0;
    need_shadow(transfer);
    if (!at->shadow && lanes != padding) {
        const Origin *const *origin = values[first_lane(lanes & ~padding)].origins;
        while (!*origin)
            origin++;
        report_if_seen_by_host(transfer, *origin, lanes & ~padding);
    }
    EACH_LANE_OF(lane, at->shadow ? lanes : 0) {
        for (unsigned word = 0; word < word_count(transfer); word++) {
            const Origin *origin =
                has_lane(padding, (unsigned)lane) ? NULL : values[lane].origins[word];
            Trace trace = {origin ? *origin : (Origin){0},
                           is_global ? instance_in(transfer, lane) : (Instance){0}};
            shadow_set(at->shadow, shadow_offset(at, lane) + 4 * word, word_size(transfer),
                       values[lane].bits[word], origin ? &trace : NULL);
        }
    }
}

static void store(Transfer *transfer)
{
    StoredValue values[WAVE_SIZE_LIMIT];
    uint64_t undefined = transfer->registers->count ? gather_stored(transfer, values) : 0;
    if (undefined)
        store_undefined(transfer, values, undefined);
    if (transfer->at.shadow)
        shadow_define_lanes(&transfer->at, transfer->at.access->lanes & ~undefined);
}

static uint64_t operand_value(const Transfer *transfer, unsigned operand, unsigned word,
                              uint64_t lane)
{
    const Op *op = transfer->op;
    unsigned index = op->memory.data[operand] + word;
    if (operand >= op->operation->data_count)
        return 1;
    return op->kind == OP_SCALAR_MEMORY ? transfer->wave->scalar[index]
                                        : transfer->wave->vector[index].lane[lane];
}

static void combine_lane(Transfer *transfer, uint64_t lane)
{
    const ShadowAccess *at = &transfer->at;
    const MemoryAccess *access = at->access;
    uint64_t base =
        access->space == SPACE_LDS ? address_of(transfer->wave->workgroup->lds) : access->base;
    uint64_t values[3] = {0};
    uint64_t undefined[3] = {0};
    memcpy(values, pointer_to(base + access->offsets->lane[lane]), access->size);
    Trace trace = {.store = instance_in(transfer, lane)};
    for (unsigned word = 0; word < word_count(transfer); word++) {
        uint32_t bits = bits_at(transfer, lane, word);
        undefined[0] |= (uint64_t)bits << 32 * word;
        if (bits)
            trace.origin = origin_at(transfer, lane, word, bits);
        for (unsigned i = 0; i < 2; i++) {
            unsigned number = staged_operand(i) + word;
            bits = register_shadow_get(transfer->registers, number, lane);
            values[i + 1] |= operand_value(transfer, i, word, lane) << 32 * word;
            undefined[i + 1] |= (uint64_t)bits << 32 * word;
            if (bits)
                trace.origin = *register_shadow_origin(transfer->registers, number, 1, 0, lane);
        }
    }
    if (transfer->op->memory.returns)
        load(transfer, UINT64_C(1) << lane);
    trace.origin.computed = true;
    uint64_t bits = propagate_atomic(transfer->op->operation, values, undefined);
    for (unsigned word = 0; word < word_count(transfer); word++)
        shadow_set(at->shadow, shadow_offset(at, lane) + 4 * word, 4, (uint32_t)(bits >> 32 * word),
                   &trace);
}

static void combine(Transfer *transfer)
{
    const ShadowAccess *at = &transfer->at;
    uint64_t given =
        register_shadow_lanes(transfer->registers, FIRST_STAGING_REGISTER, STAGING_REGISTERS) &
        at->access->lanes;
    if (given)
        need_shadow(transfer);
    if (given && !at->shadow)
        report_if_seen_by_host(transfer,
                               register_shadow_origin(transfer->registers, FIRST_STAGING_REGISTER,
                                                      STAGING_REGISTERS, 0, first_lane(given)),
                               given);
    if (!at->shadow || !(given || shadow_undefined_lanes(at)))
        return;
    /* One after another, since lanes may share a place. */
    EACH_LANE_OF(lane, at->access->lanes)
        combine_lane(transfer, lane);
}

bool uninitialized_on_access(UninitializedGroup *group, const Wave *wave, const Op *op,
                             const MemoryAccess *access)
{
    Uninitialized *detector = group->detector;
    WaveShadow *own = &group->waves[wave->index];
    Transfer transfer = {group, &own->registers, wave, op, {&group->lds, access}};
    if (access->space == SPACE_SCRATCH) {
        transfer.at = stack_access(&own->stack, wave, access);
    } else if (access->space == SPACE_GLOBAL) {
        ShadowPlace place = device_shadow_find(&detector->device, access->base);
        transfer.at = (ShadowAccess){place.shadow, access, place.offset};
    }

    if (access->access == ACCESS_WRITE) {
        store(&transfer);
    } else if (access->access == ACCESS_ATOMIC) {
        combine(&transfer);
    } else {
        uint64_t lanes = transfer.at.shadow ? shadow_undefined_lanes(&transfer.at) : 0;
        if (lanes)
            load(&transfer, lanes);
    }
    return wave_shadow_is_active(own);
}
