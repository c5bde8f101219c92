/* Code gives the same results and faults on ramps as it does on rows, where a wave is observed. */
#include "support/unit.h"

#include "base/text.h"
#include "support/rig.h"
#include "support/values.h"

enum { REGISTERS = 10, ADDRESS = 8 };

static uint64_t seed;

static uint32_t draw(uint32_t count)
{
    return (uint32_t)(draw_bits(&seed) % count);
}

#define DRAW_FROM(...) ((uint32_t[]){__VA_ARGS__}[draw(COUNT_OF(((uint32_t[]){__VA_ARGS__})))])

/* Often near where something wraps. With a step of 0x1112, a product can wrap once in 15 lanes. */
static uint32_t draw_start(void)
{
    return DRAW_FROM(0, 0, 16, 0x3ff, 0x10000, 0x111111, 1 << 23, 1 << 24, 0x11111112, 1 << 30,
                     1U << 31, draw(64), draw(UINT32_MAX)) +
           (draw(2) ? draw(48) - 24 : 0);
}

/* As rows. Each 16 lanes are gentle, and the odd registers are mostly level, as high words are. */
static void draw_registers(Wave *wave)
{
    for (unsigned i = 0; i < ADDRESS; i++) {
        uint32_t start = i % 2 && draw(2) ? 0 : draw_start();
        uint32_t step = i % 2 && draw(8) ? 0 : DRAW_FROM(0, 0, 0, 1, 1, -1U, 4, 0x1112, draw(999));
        for (unsigned first = 0; first < WAVE_SIZE_LIMIT; first += 16) {
            start = draw(16) ? start : draw_start();
            step = (start ^ (start + 15 * step)) >> RAMP_BITS ? 0 : step;
            for (unsigned lane = 0; lane < 16; lane++)
                wave->vector[i].lane[first + lane] = start + lane * step;
        }
    }
    for (unsigned i = 2; i < 8; i++)
        wave->scalar[i] = draw_start();
    const uint64_t masks[] = {0, 0, ALL_LANES, ALL_LANES, draw_bits(&seed)};
    wave_set_pair(wave, 8, masks[draw(COUNT_OF(masks))]);
    wave_set_pair(wave, SGPR_VCC, masks[draw(COUNT_OF(masks))]);
    wave_set_pair(wave, SGPR_EXEC, draw(16) ? ALL_LANES : draw_bits(&seed));
}

/* Into v[8:9], mostly inside the 1,000 bytes at `origin`. */
static void draw_addresses(Wave *wave, uint64_t origin)
{
    const int32_t step = (int32_t)DRAW_FROM(0, 1, 2, 4, 4, 4, 8, 12, 16, -4U);
    for (unsigned first = 0; first < WAVE_SIZE_LIMIT; first += 16) {
        uint64_t start = origin + (draw(24) ? 64 + 4 * draw(150) : draw(1100) - 50ULL);
        start += draw(64) ? 0 : UINT64_C(1) << 32;
        const int32_t own_step =
            (start ^ (start + 15LL * step)) >> RAMP_BITS || !draw(24) ? 0 : step;
        for (int lane = 0; lane < 16; lane++) {
            const uint64_t address = start + (int64_t)lane * own_step;
            wave->vector[ADDRESS].lane[first + lane] = (uint32_t)address;
            wave->vector[ADDRESS + 1].lane[first + lane] = (uint32_t)(address >> 32);
        }
    }
}

/* Most become ramps, and their rows are spoilt. */
static void make_ramps(Wave *wave)
{
    for (unsigned i = 0; i < REGISTERS; i++) {
        if (!draw(32))
            continue;
        for (unsigned end = 0; end < 8; end++)
            wave->ends[i][end] = wave->vector[i].lane[(end / 2 * 16 + end % 2 * 15) % wave->size];
        memset(&wave->vector[i], 0x5a, sizeof(Row));
        wave->ramps |= 1U << i;
    }
}

typedef struct {
    uint32_t ended;
    uint32_t stop[2];
    uint32_t scalar[SGPR_COUNT];
    uint32_t vector[REGISTERS][WAVE_SIZE_LIMIT];
    uint8_t memory[2][RIG_DATA_SIZE];
} Result;

static Result run(Rig *rig, uint64_t trial, uint64_t origin, bool on_ramps)
{
    Wave *wave = &rig->wave;
    seed = trial;
    for (size_t i = 0; i < RIG_DATA_SIZE; i++)
        rig->data[i] = rig->lds[i] = (uint8_t)(i * 7 + i / 256);
    memset(&wave->scalar[2], 0, (SGPR_COUNT - 2) * sizeof *wave->scalar);
    draw_registers(wave);
    draw_addresses(wave, origin);
    if (on_ramps)
        make_ramps(wave);
    rig->pc = address_of(rig->words);
    Result result = {rig_run(rig)};
    if (!result.ended) {
        result.stop[0] = (uint32_t)rig->stop.address;
        result.stop[1] = rig->stop.work_item[0];
        return result;
    }
    memcpy(result.scalar, wave->scalar, sizeof result.scalar);
    for (unsigned i = 0; i < REGISTERS; i++)
        memcpy(result.vector[i], &wave->vector[i], 4U * wave->size);
    memcpy(result.memory[0], rig->data, RIG_DATA_SIZE);
    memcpy(result.memory[1], rig->lds, RIG_DATA_SIZE);
    return result;
}

static void assert_gentle(const uint32_t *lanes, const char *assembly)
{
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        if ((lanes[lane] ^ lanes[lane / 16 * 16]) >> RAMP_BITS)
            fail_msg("a ramp is too steep, after %s", assembly);
}

/* Gives how often a single op kept ramps. */
static unsigned assert_agrees(Rig *rig, const char *assembly, uint64_t origin, unsigned trials)
{
    AUTO(Code) quick = {&rig->set, &rig->memory, .is_unobserved = true};
    rig_load(rig, assembly);
    Op *first = code_at(&quick, rig->pc, rig->allotment);
    unsigned kept = 0;
    for (unsigned trial = 0; trial < trials; trial++) {
        rig->wave.observer = &rig->observer;
        const Result wanted = run(rig, trial, origin, false);
        const Code observed = rig->code;
        const int64_t credit = first->ramps.credit;
        rig->code = quick;
        rig->wave.observer = NULL;
        const Result got = run(rig, trial, origin, true);
        quick = rig->code;
        rig->code = observed;
        if (memcmp(&got, &wanted, sizeof got) != 0)
            fail_msg("trial %u differs, of:\n%s", trial, assembly);
        if (strchr(assembly, '\n') || first->kind != OP_VECTOR)
            continue;
        kept += first->ramps.credit > credit;
        if (first->ramps.credit > credit && first->vector.words)
            assert_gentle(got.vector[first->destination], assembly);
        first->ramps.credit = credit;
    }
    return kept;
}

static const char *const KEEPERS[] = {
    "v_mov_b32 v6, v0",
    "v_mov_b32 v3, s3",
    "v_mov_b64 v[6:7], v[0:1]",
    "v_not_b32 v0, v0",
    "v_cndmask_b32 v6, v0, v2, s[8:9]",
    "v_add_u32 v0, s2, v0",
    "v_add_u32 v6, v0, v2",
    "v_sub_u32 v6, v0, v2",
    "v_subrev_u32 v2, 0x123, v2",
    "v_add3_u32 v6, v0, v2, v4",
    "v_lshl_add_u32 v6, v0, v2, v4",
    "v_lshl_add_u32 v6, v0, 16, v3",
    "v_add_lshl_u32 v6, v0, v2, v4",
    "v_add_lshl_u32 v6, v0, v3, 16",
    "v_lshl_add_u64 v[6:7], v[0:1], v2, v[4:5]",
    "v_lshl_add_u64 v[0:1], v[0:1], 2, s[2:3]",
    "v_add_co_u32 v6, vcc, v0, v2",
    "v_sub_co_u32 v6, s[8:9], v0, v2",
    "v_addc_co_u32 v6, vcc, v0, v2, vcc",
    "v_subb_co_u32 v6, vcc, v0, v2, s[8:9]",
    "v_mul_lo_u32 v6, v0, v2",
    "v_mul_hi_u32 v6, v0, v2",
    "v_mul_hi_i32 v6, v0, v2",
    "v_mul_u32_u24 v6, v0, v2",
    "v_mul_i32_i24 v6, v0, v2",
    "v_mad_u32_u24 v6, v0, v2, v4",
    "v_mad_i32_i24 v6, v0, v2, v4",
    "v_mad_u64_u32 v[6:7], vcc, v0, v2, v[4:5]",
    "v_mad_i64_i32 v[4:5], vcc, v0, v2, v[4:5]",
    "v_min_i32 v6, v0, v2",
    "v_max_i32 v6, v0, v2",
    "v_min_u32 v6, v0, v2",
    "v_max_u32 v6, v0, v2",
    "v_and_b32 v6, v0, v2",
    "v_or_b32 v6, v0, v2",
    "v_xor_b32 v6, v0, v2",
    "v_lshlrev_b32 v6, v0, v2",
    "v_lshlrev_b32 v6, 16, v2",
    "v_lshrrev_b32 v6, v0, v2",
    "v_ashrrev_i32 v6, v0, v2",
    "v_lshlrev_b64 v[2:3], v0, v[2:3]",
    "v_lshlrev_b64 v[6:7], 16, v[2:3]",
    "v_lshl_or_b32 v6, v0, v2, v4",
    "v_lshl_or_b32 v6, v0, 16, v3",
    "v_bfe_u32 v6, v0, v2, v4",
    "v_cmp_eq_u32 vcc, v0, v2",
    "v_cmp_lt_u32 vcc, v0, v2",
    "v_cmp_ne_i32 s[8:9], s2, v2",
    "v_cmpx_ge_i32 vcc, v0, v2",
    "v_cmp_eq_u64 vcc, v[0:1], v[2:3]",
    "v_cmp_eq_i64 vcc, v[0:1], v[2:3]",
    "v_cmp_gt_i64 vcc, v[0:1], v[2:3]",
};

static const char *const OTHERS[] = {
    "v_cvt_f32_u32 v4, v0",
    "v_fmac_f32 v2, v0, v4",
    "v_fma_f32 v3, -v0, v2, |v4|",
    "v_pk_add_f32 v[2:3], v[0:1], v[4:5]",
    "v_add_u16 v6, v0, v2",
    "v_mov_b32_sdwa v2, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_0",
    "v_mov_b32_dpp v4, v0 row_shr:1 row_mask:0x5 bank_mask:0xf",
    "v_writelane_b32 v0, s3, 5",
    "v_readlane_b32 s4, v2, 17",
    "v_swap_b32 v1, v4",
    "ds_bpermute_b32 v6, v0, v2",
    "v_mfma_i32_16x16x32_i8 v[4:7], v[0:1], v[2:3], v[4:7]",
    "s_and_b64 exec, exec, vcc",
    "s_mov_b64 exec, -1",
    "s_set_gpr_idx_on 2, gpr_idx(SRC0,DST)\nv_mov_b32 v2, v0\ns_set_gpr_idx_off",
};

static void on_each_path(const char *target, void test(Rig *))
{
    const char *const paths[] = {"portable", "avx2", "avx512"};
    for (size_t i = 0; i < COUNT_OF(paths) && host_path_find(paths[i], &(HostPath){0}); i++) {
        Rig *rig = rig_start(target, paths[i]);
        rig->audits = false;
        test(rig);
    }
}

static void try_operations(Rig *rig)
{
    const Operation *tried[COUNT_OF(KEEPERS)];
    for (size_t i = 0; i < COUNT_OF(KEEPERS); i++) {
        assert_in_range(assert_agrees(rig, KEEPERS[i], 0, 1000), 30, 990);
        tried[i] =
            code_at(&rig->code, address_of(rig->words), rig->allotment)->instruction->operation;
    }
    for (size_t i = 0; i < (size_t)ENCODING_LIMIT * OPCODE_LIMIT; i++) {
        const Instruction *row = rig->set.rows[i / OPCODE_LIMIT][i % OPCODE_LIMIT];
        const Operation *operation = row ? row->operation : NULL;
        if (operation && operation->on_ramps && *operation->on_ramps &&
            !memmem(tried, sizeof tried, &operation, sizeof(void *)))
            fail_msg("%s keeps ramps, and is not tried", row->name);
    }
}

/* The first ones run long enough for ops to give up on ramps. */
static void try_programs(Rig *rig)
{
    for (uint64_t program = 0; program < 24; program++) {
        AUTO(Arena) arena = {0};
        Text text = text_new(&arena);
        seed = program;
        for (unsigned line = 0; line < 12; line++)
            text_printf(&text, "%s\n",
                        draw(2) ? KEEPERS[draw(COUNT_OF(KEEPERS))]
                                : OTHERS[draw(COUNT_OF(OTHERS))]);
        assert_agrees(rig, text.data, 0, program < 2 ? 800 : 40);
    }
}

static void try_accesses(Rig *rig)
{
    static const char *const whole[] = {
        "global_load_b32 v8, v[8:9], off offset:-8",
        "global_load_b96 v[0:2], v[8:9], off",
        "global_load_i8 v0, v[8:9], off",
        "global_load_d16_hi_b16 v0, v[8:9], off",
        "flat_load_b64 v[8:9], v[8:9] glc",
        "flat_store_b32 v[8:9], v8",
        "global_store_b16 v[8:9], v0, off",
        "global_store_b8 v[8:9], v0, off",
        "global_load_b128 v[6:9], v[8:9], off",
        "global_store_b64 v[8:9], v[0:1], off",
        "global_store_b96 v[8:9], v[0:2], off",
        "global_store_b128 v[8:9], v[0:3], off",
        "global_atomic_add_u32 v0, v[8:9], v2, off glc",
    };
    static const char *const relative[] = {
        "global_load_b32 v0, v8, s[0:1] offset:12",
        "global_store_b32 v8, v0, s[0:1]",
        "ds_load_u16 v0, v8 offset:6",
        "ds_load_2addr_b64 v[6:9], v8 offset0:1 offset1:9",
        "ds_load_b128 v[0:3], v8",
        "ds_load_2addr_b32 v[8:9], v8 offset0:1 offset1:70",
        "ds_store_2addr_b32 v8, v0, v2 offset0:70 offset1:1",
        "ds_add_rtn_u32 v0, v8, v2",
        ("v_add_co_u32 v8, s4, s0, v8\nv_mov_b32 v9, s1\nv_add_co_ci_u32 v9, s4, 0, v9, s4\n"
         "global_load_b32 v0, v[8:9], off"),
    };
    for (unsigned lanes = 32; lanes <= 64; lanes *= 2) {
        rig_set_lanes(rig, lanes);
        for (size_t i = 0; i < COUNT_OF(whole); i++)
            assert_agrees(rig, whole[i], address_of(rig->data), 200);
        for (size_t i = 0; i < COUNT_OF(relative) - (lanes == 64); i++)
            assert_agrees(rig, relative[i], 0, 200);
    }
}

static void an_operation_keeps_only_the_ramps_that_it_makes(void **state)
{
    on_each_path("gfx950", try_operations);
}

static void any_op_finds_its_registers_as_rows(void **state)
{
    on_each_path("gfx950", try_programs);
}

static void an_access_along_a_ramp_moves_and_faults_as_on_rows(void **state)
{
    on_each_path("gfx1100", try_accesses);
}

/* Each work-item writes a register that it never set, plus its id, at its own place. */
static void a_wave_starts_with_zeros_and_its_ids(void **state)
{
    const uint32_t shapes[][3] = {{240, 1, 1}, {16, 5, 3}, {32, 7, 1},
                                  {48, 2, 2},  {8, 8, 3},  {7, 5, 6}};
    Rig *rig = rig_start("gfx90a", NULL);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        AUTO(Arena) arena = {0};
        const uint32_t *size = shapes[i];
        rig_load_kernel(rig,
                        ".amdhsa_next_free_vgpr 72\n.amdhsa_next_free_sgpr 8\n"
                        ".amdhsa_accum_offset 72\n.amdhsa_system_vgpr_workitem_id 2",
                        arena_printf(&arena,
                                     "v_and_b32 v1, 0x3ff, v0\nv_bfe_u32 v2, v0, 10, 10\n"
                                     "v_bfe_u32 v3, v0, 20, 10\nv_mad_u32_u24 v2, v3, %u, v2\n"
                                     "s_mov_b32 s4, %u\nv_mad_u32_u24 v1, v2, s4, v1\n"
                                     "v_lshlrev_b32 v1, 2, v1\nv_add3_u32 v0, v0, v9, v70\n"
                                     "global_store_dword v1, v0, s[0:1]\n"
                                     "v_cvt_f32_u32 v9, v1\nv_mov_b32 v70, 1",
                                     size[1], size[0]));
        AUTO(Machine) machine = {rig->grid.architecture, &rig->memory, .threads = 1};
        const Dispatch dispatch = {address_of(rig->descriptor),
                                   address_of(rig->data),
                                   {2 * size[0], size[1], size[2]},
                                   {size[0], size[1], size[2]}};
        assert_true(machine_dispatch(&machine, &dispatch, &rig->stop));
        for (uint32_t item = 0; item < size[0] * size[1] * size[2]; item++) {
            const uint32_t id =
                item % size[0] | item / size[0] % size[1] << 10 | item / size[0] / size[1] << 20;
            assert_memory_equal(&rig->data[4 * item], &id, 4);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_operation_keeps_only_the_ramps_that_it_makes),
        cmocka_unit_test(any_op_finds_its_registers_as_rows),
        cmocka_unit_test(an_access_along_a_ramp_moves_and_faults_as_on_rows),
        cmocka_unit_test(a_wave_starts_with_zeros_and_its_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
