/* Every load, store and atomic, with seeded data, beside what its mnemonic says: the space, the
 * size, the extension, the half of a register and the operation all come from the name. */
#include "support/unit.h"

#include "base/text.h"
#include "support/rig.h"
#include "support/values.h"

#include <stdlib.h>

/* Registers. s[0:3] describes the data as a buffer, and v[2:3] is a lane's flat address. */
enum {
    OFFSETS = 1,
    ADDRESSES = 2,
    DATA = 4,
    RESULT = 8,
    ROWS = 12,
    SCALAR_DATA = 16,
    SCALARS = 32
};
enum { ROUNDS = 12, IMMEDIATE = 16, LDS_START = 16 };

/* Every fourth lane has 16 bytes of its own. */
#define USABLE_LANES UINT64_C(0x2222222222222222)

#define STRIDED "*@(st|stride)64*"

/* All that such an instruction could change. */
typedef struct {
    Row vector[ROWS];
    Row scratch[RIG_SCRATCH_SIZE / 4];
    uint32_t scalar[SCALARS];
    uint8_t data[RIG_DATA_SIZE + 24];
    uint8_t lds[RIG_LDS_SIZE];
} State;

typedef struct {
    const char *name;
    Lookup atomic; /* with no name unless it is one */
    Format format; /* of an atomic's values, or of a narrow load's */
    unsigned size;
    unsigned offsets[2]; /* that the instruction adds, in bytes */
    unsigned count;      /* of those */
    bool loads, stores, returns, to_lds;
    bool is_scalar, is_lds, is_scratch;
    bool flushes;
} Subject;

static Integer sum(uint64_t a, uint64_t b, Format format, bool flushes)
{
    const double x = real_of(a, format);
    const double y = real_of(b, format);
    if (flushes)
        return bits_of_real(flushed_to(flushed_to(x, format) + flushed_to(y, format), format),
                            format);
    return bits_of_real(x + y, format);
}

/* The new value, from the one in memory and the operands; `operands` has a letter for each. */
static Integer combined(Subject *subject, Integer old, Integer a, Integer b)
{
    Lookup *lookup = &subject->atomic;
    const Format type = subject->format;
    const double x = real_of((uint64_t)old, type);
    const double y = real_of((uint64_t)a, type);
    DEFINE("pk_add_*", "a",
           sum((uint64_t)old, (uint64_t)a, type, false) |
               sum((uint64_t)old >> 16, (uint64_t)a >> 16, type, false) << 16);
    DEFINE("add*_f??", "a", sum((uint64_t)old, (uint64_t)a, type, subject->flushes));
    DEFINE("min*_f??", "a", bits_of_real(real_min(x, y), type));
    DEFINE("max*_f??", "a", bits_of_real(real_max(x, y), type));
    DEFINE("@(cmpswap|cmpstore)*_f??", "ab", x == real_of((uint64_t)b, type) ? a : old);
    DEFINE("@(cmpswap|cmpstore)*", "ab", old == b ? a : old);
    DEFINE("cmpst*_f??", "ab", x == y ? b : old);
    DEFINE("cmpst*", "ab", old == a ? b : old);
    DEFINE("@(swap|wrxchg|storexchg)*", "a", a);
    DEFINE("add*", "a", old + a);
    DEFINE("@(csub|sub_clamp)*", "a", old < a ? 0 : old - a);
    DEFINE("cond_sub*", "a", old < a ? old : old - a);
    DEFINE("sub*", "a", old - a);
    DEFINE("rsub*", "a", a - old);
    DEFINE("inc*", "a", old < a ? old + 1 : 0);
    DEFINE("dec*", "a", old > 0 && old <= a ? old - 1 : a);
    DEFINE("?(s|u)min*", "a", a < old ? a : old);
    DEFINE("?(s|u)max*", "a", a > old ? a : old);
    DEFINE("and*", "a", old & a);
    DEFINE("or*", "a", old | a);
    DEFINE("xor*", "a", old ^ a);
    DEFINE("mskor*", "ab", (old & ~a) | b);
    DEFINE("wrap*", "ab", old < a ? old + b : old - a);
    return 0;
}

static Format format_moved(const char *name)
{
    const char *words = strstr(name, "dwordx");
    const char kind = matches(name, "*_s@(byte|short|min|max)*") ? 'i' : 'u';
    if (words)
        return (Format){kind, 32 * (unsigned)strtoul(words + 6, NULL, 10)};
    if (format_in(name, 0).kind)
        return format_in(name, 0);
    return (Format){kind, strstr(name, "byte")    ? 8
                          : strstr(name, "short") ? 16
                          : strstr(name, "_x2")   ? 64
                                                  : 32};
}

static Subject subject_of(const char *name, const char *target)
{
    Subject subject = {
        .name = name,
        .format = format_moved(name),
        .offsets = {IMMEDIATE},
        .count = 1,
        .loads = matches(name, "*_@(load|read)*"),
        .stores = matches(name, "*_@(store_|write)*"),
        .to_lds = strstr(name, "_lds_") != NULL,
        .is_scalar = string_starts_with(name, "s_"),
        .is_lds = string_starts_with(name, "ds_"),
        .is_scratch = string_starts_with(name, "scratch_"),
        .flushes = string_equal(target, "gfx90a") && matches(name, "*_atomic_add_f32"),
    };
    subject.size = strstr(name, "_pk_") ? 4 : subject.format.bits / 8;
    subject.returns =
        subject.loads || (!subject.stores && (!subject.is_lds || strstr(name, "_rtn_")));
    if (!subject.loads && !subject.stores) {
        subject.atomic.name = subject.is_lds ? name + 3 : strstr(name, "atomic_") + 7;
        combined(&subject, 0, 0, 0);
    }
    if (matches(name, "ds_+([a-z])@(2|2st64|_2addr)_*")) {
        subject.count = 2;
        subject.offsets[0] = matches(name, STRIDED) ? 0 : subject.size;
        subject.offsets[1] = 64 * subject.size;
    }
    return subject;
}

static unsigned words_of(const Subject *subject)
{
    return (subject->size + 3) / 4;
}

static unsigned data_operands(const Subject *subject)
{
    return subject->count *
           (subject->atomic.name ? (unsigned)strlen(subject->atomic.operands) : subject->stores);
}

/* Where the second operand of data is. Only the LDS can take it from anywhere. */
static unsigned second_data(const Subject *subject)
{
    return subject->is_lds ? 2 : words_of(subject);
}

/* A buffer or scalar instruction has one run of registers for both directions. */
static unsigned result_register(const Subject *subject)
{
    return subject->is_scalar || string_starts_with(subject->name, "buffer_") ? DATA : RESULT;
}

static const char *run_of(Arena *arena, char file, unsigned first, unsigned count)
{
    return arena_printf(arena, "%c[%u:%u]", file, first, first + count - 1);
}

static const char *lds_operands(Arena *arena, const Subject *subject)
{
    Text text = text_new(arena);
    const unsigned unit = subject->size * (matches(subject->name, STRIDED) ? 64 : 1);
    if (subject->returns)
        text_printf(&text, "%s, ", run_of(arena, 'v', RESULT, subject->count * words_of(subject)));
    text_add(&text, "v1");
    for (unsigned i = 0; i < data_operands(subject); i++)
        text_printf(&text, ", %s",
                    run_of(arena, 'v', DATA + i * second_data(subject), words_of(subject)));
    if (subject->count == 2)
        text_printf(&text, " offset0:%u offset1:%u", subject->offsets[0] / unit,
                    subject->offsets[1] / unit);
    else
        text_printf(&text, " offset:%d", IMMEDIATE);
    return text.data;
}

static const char *operands_of(Arena *arena, const Subject *subject, const char *target)
{
    if (subject->is_lds)
        return lds_operands(arena, subject);
    const bool says_glc = subject->is_scalar || matches(target, "gfx@(90a|11*)");
    const bool is_gfx12 = matches(target, "gfx12*");
    const char *returning = !subject->atomic.name ? ""
                            : says_glc            ? "glc"
                            : is_gfx12            ? "th:TH_ATOMIC_RETURN"
                                                  : "sc0";
    const unsigned words = words_of(subject) * (data_operands(subject) == 2 ? 2 : 1);
    if (subject->is_scalar)
        return arena_printf(arena, "%s, s[0:%d], %d %s", run_of(arena, 's', SCALAR_DATA, words),
                            strstr(subject->name, "buffer") ? 3 : 1, IMMEDIATE, returning);

    Strings operands = {0};
    const char *data = run_of(arena, 'v', DATA, words);
    if (string_starts_with(subject->name, "buffer_"))
        return arena_printf(arena, "%s, v1, s[0:3], %s offen offset:%d %s", data,
                            is_gfx12 ? "null" : "0", IMMEDIATE, returning);
    const bool is_flat = string_starts_with(subject->name, "flat_");
    if (subject->returns && !subject->to_lds)
        LIST_ADD(arena, &operands, run_of(arena, 'v', RESULT, words_of(subject)));
    LIST_ADD(arena, &operands, is_flat ? "v[2:3]" : "v1");
    if (!subject->loads)
        LIST_ADD(arena, &operands, data);
    if (!is_flat)
        LIST_ADD(arena, &operands, subject->is_scratch ? "off" : "s[0:1]");
    return arena_printf(arena, "%s offset:%d %s", strings_join(arena, operands, ", "), IMMEDIATE,
                        returning);
}

static unsigned offset_of(const Subject *subject, unsigned lane)
{
    return subject->is_scalar ? 0 : 16 * (subject->is_scratch ? lane % 3 : lane / 4);
}

static uint8_t *memory_byte(State *state, const Subject *subject, unsigned lane, unsigned at)
{
    at += offset_of(subject, lane);
    if (subject->is_scratch)
        return (uint8_t *)&state->scratch[at / 4].lane[lane] + at % 4;
    return subject->is_lds ? &state->lds[at] : &state->data[at];
}

/* `first` is a vector register, for which a scalar instruction has a like one. */
static uint8_t *register_byte(State *state, const Subject *subject, unsigned lane, unsigned at,
                              unsigned first)
{
    const unsigned word = first + at / 4;
    return (uint8_t *)(subject->is_scalar ? &state->scalar[SCALAR_DATA + word - DATA]
                                          : &state->vector[word].lane[lane]) +
           at % 4;
}

static void load(State *state, const Subject *subject, unsigned lane, const uint8_t *bytes,
                 unsigned first)
{
    uint8_t value[64];
    const bool negative = subject->format.kind == 'i' && bytes[subject->size - 1] >= 0x80;
    memset(value, negative ? 0xff : 0, sizeof value);
    memcpy(value, bytes, subject->size);
    const unsigned size = strstr(subject->name, "_d16") ? 2 : 4 * words_of(subject);
    const unsigned skipped = strstr(subject->name, "_hi") ? 2 : 0;
    for (unsigned i = 0; i < size; i++) {
        if (subject->to_lds)
            state->lds[LDS_START + IMMEDIATE + lane * (size > 4 ? 16 : 4) + i] = value[i];
        else
            *register_byte(state, subject, lane, skipped + i, first) = value[i];
    }
}

static void apply(State *state, Subject *subject, unsigned lane, unsigned which)
{
    union {
        uint8_t bytes[64];
        uint64_t bits;
    } old = {0}, a = {0}, b = {0};
    const unsigned skipped = strstr(subject->name, "_hi") ? 2 : 0;
    for (unsigned i = 0; i < subject->size; i++) {
        old.bytes[i] = *memory_byte(state, subject, lane, subject->offsets[which] + i);
        a.bytes[i] =
            *register_byte(state, subject, lane, skipped + i, DATA + which * second_data(subject));
        if (subject->atomic.name)
            b.bytes[i] = *register_byte(state, subject, lane, i, DATA + second_data(subject));
    }
    if (subject->atomic.name) {
        const Format whole = {subject->format.kind, 8 * subject->size};
        a.bits = (uint64_t)combined(subject, integer_of(old.bits, whole), integer_of(a.bits, whole),
                                    integer_of(b.bits, whole));
    }
    for (unsigned i = 0; !subject->loads && i < subject->size; i++)
        *memory_byte(state, subject, lane, subject->offsets[which] + i) = a.bytes[i];
    if (subject->returns)
        load(state, subject, lane, old.bytes, result_register(subject) + which * words_of(subject));
}

/* Which NaN a sum gives is the host's affair, so there are none. */
static uint64_t draw_operand(uint64_t *seed, Format format)
{
    for (;;) {
        const uint64_t bits = draw_value(seed, format);
        if (real_of(bits, format) * 0 == 0)
            return bits;
    }
}

/* An atomic's operands are often what is in memory, so that its comparison can hold. */
static void draw_atomic(State *state, const Subject *subject, unsigned lane, uint64_t *seed)
{
    const unsigned size = subject->format.bits / 8;
    for (unsigned start = 0; start < subject->size; start += size) {
        uint64_t values[3];
        for (unsigned i = 0; i < 3; i++)
            values[i] =
                i && draw_bits(seed) % 3 == 0 ? values[0] : draw_operand(seed, subject->format);
        for (unsigned i = 0; i < size; i++) {
            *memory_byte(state, subject, lane, subject->offsets[0] + start + i) =
                (uint8_t)(values[0] >> 8 * i);
            *register_byte(state, subject, lane, start + i, DATA) = (uint8_t)(values[1] >> 8 * i);
            *register_byte(state, subject, lane, start + i, DATA + second_data(subject)) =
                (uint8_t)(values[2] >> 8 * i);
        }
    }
}

static void draw_state(State *state, const Rig *rig, const Subject *subject, uint64_t *seed)
{
    for (size_t i = 0; i < sizeof *state; i += 8)
        memcpy((uint8_t *)state + i, &(uint64_t){draw_bits(seed)}, 8);
    const uint64_t address = address_of(rig->data);
    memcpy(state->scalar, (uint64_t[]){address, RIG_DATA_SIZE | UINT64_C(0x30020000) << 32}, 16);
    for (unsigned lane = 1; lane < WAVE_SIZE_LIMIT; lane += 4) {
        state->vector[OFFSETS].lane[lane] = offset_of(subject, lane);
        state->vector[ADDRESSES].lane[lane] = (uint32_t)(address + offset_of(subject, lane));
        state->vector[ADDRESSES + 1].lane[lane] =
            (uint32_t)((address + offset_of(subject, lane)) >> 32);
        if (subject->atomic.name)
            draw_atomic(state, subject, lane, seed);
    }
}

static void check_round(Rig *rig, Subject *subject, uint64_t *seed)
{
    State state;
    draw_state(&state, rig, subject, seed);
    const struct {
        void *device;
        const void *own;
        size_t size;
    } parts[] = {
        {rig->wave.vector, state.vector, sizeof state.vector},
        {rig->wave.scalar, state.scalar, sizeof state.scalar},
        {rig->scratch, state.scratch, sizeof state.scratch},
        {rig->data, state.data, sizeof state.data},
        {rig->lds, state.lds, sizeof state.lds},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        memcpy(parts[i].device, parts[i].own, parts[i].size);
    const uint64_t active = draw_bits(seed) & USABLE_LANES;
    wave_set_pair(&rig->wave, SGPR_EXEC, active);
    rig->wave.scalar[SGPR_M0] = LDS_START;
    if (!rig_run(rig))
        fail_msg("%s stopped the wave", subject->name);

    for (uint64_t lanes = subject->is_scalar ? 1 : active; lanes; lanes &= lanes - 1) {
        for (unsigned i = 0; i < subject->count; i++)
            apply(&state, subject, first_lane(lanes), i);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (memcmp(parts[i].device, parts[i].own, parts[i].size) != 0)
            fail_msg("%s on %s differs in part %zu", subject->name, rig->target, i);
    }
}

static void check_all(const char *pattern)
{
    for (size_t target = 0; rig_any_target(target); target++) {
        AUTO(Arena) arena = {0};
        Rig *rig = rig_start(rig_any_target(target), NULL);
        rig->grid.sramecc_off = true;
        const Strings names = rig_mnemonics(&arena, rig, pattern);
        Text assembly = text_new(&arena);
        for (size_t i = 0; i < names.count; i++) {
            const Subject subject = subject_of(names.items[i], rig->target);
            text_printf(&assembly, "%s %s\ns_endpgm\n", subject.name,
                        operands_of(&arena, &subject, rig->target));
        }
        rig_load(rig, assembly.data);

        for (size_t i = 0; i < names.count; i++) {
            Subject subject = subject_of(names.items[i], rig->target);
            const uint64_t start = rig->pc;
            uint64_t seed = i;
            for (unsigned round = 0; round < (subject.is_scalar ? 4 * ROUNDS : ROUNDS); round++) {
                rig->pc = start;
                check_round(rig, &subject, &seed);
            }
            rig_confirm(rig);
        }
    }
}

static void loads_and_stores_move_the_bytes_that_their_names_say(void **state)
{
    check_all("@(*_load_|*_store_|ds_read|ds_write)!(*addtid_*|*tr_*)");
}

static void atomics_combine_as_defined_and_return_the_old_value(void **state)
{
    check_all("*_atomic_*");
    check_all("ds_!(read*|write*|load*|store_*|*permute*|swizzle*)_?(b)[buif][0-9][0-9]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_and_stores_move_the_bytes_that_their_names_say),
        cmocka_unit_test(atomics_combine_as_defined_and_return_the_old_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
