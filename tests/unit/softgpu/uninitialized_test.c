#include "support/unit.h"

#include "support/hazards.h"

/* v4 is undefined. */
#define READ "ds_read_b32 v4, v1; "
/* Only its low byte is defined, and is 7. */
#define READ_PADDED "v_mov_b32 v4, 7; ds_write_b8 v1, v4; ds_read_b32 v4, v1; "
/* Any undefined bit of v5 is a finding. */
#define USE "; v_mul_lo_u32 v5, v5, -3; global_store_dword v1, v5, s[2:3]"
#define USED "ds_read_b32 global_store_dword"

static void a_value_is_reported_where_it_decides_or_reaches_the_host(void **state)
{
    static const HazardCase cases[] = {
        {READ "v_add_f32 v5, v4, v4", ""},
        {READ "ds_read_u8 v5, v4", "ds_read_b32 ds_read_u8"},
        {READ "v_readfirstlane_b32 s8, v4; s_load_dword s9, s[2:3], s8",
         "ds_read_b32 s_load_dword"},
        {READ "v_cmp_eq_u32 vcc, 12345, v4; s_cbranch_vccz 0", "ds_read_b32 s_cbranch_vccz"},
        {READ "v_cmp_lt_f32 vcc, v4, v0; s_and_saveexec_b64 s[8:9], vcc; s_cbranch_execz 0",
         "ds_read_b32 s_and_saveexec_b64"},
        {READ "s_movk_i32 s8, 0x204; v_cmp_class_f32 vcc, v4, s8; s_cbranch_vccz 0",
         "ds_read_b32 s_cbranch_vccz"},
        {READ "v_cmpx_gt_i32 vcc, 0, v4", "ds_read_b32 v_cmpx_gt_i32"},
        {"s_load_dword s8, s[0:1], 0; s_cmp_eq_u32 s8, 77; s_cbranch_scc1 0",
         "s_load_dword s_cbranch_scc1"},
        {"s_load_dword s8, s[0:1], 0; s_set_gpr_idx_on s8, gpr_idx(SRC0); v_mov_b32 v5, v0",
         "s_load_dword v_mov_b32"},
        {READ "global_store_dword v1, v4, s[2:3]", USED},
        {READ "global_store_dword v1, v4, s[0:1]", USED},
        {READ "global_atomic_add v1, v4, s[2:3]", "ds_read_b32 global_atomic_add"},
        {READ "global_store_dword v1, v4, s[0:1]; global_store_dword v1, v0, s[0:1]", ""},
        {"scratch_load_dword v5, off, off offset:8" USE, "scratch_load_dword global_store_dword"},
        {"global_load_dword v5, v1, s[0:1]" USE, "global_load_dword global_store_dword"},
        {"global_load_dword v5, v1, s[2:3]" USE, ""},
        /* Registers at the start, and what lies outside a buffer or the LDS, are no such read. */
        {"v_mov_b32 v5, v20" USE, ""},
        {"ds_read_b32 v5, v1 offset:4096" USE, ""},
        {READ "s_mov_b32 s6, 0; buffer_load_dword v4, v1, s[4:7], 0 offen; v_mov_b32 v5, v4" USE,
         ""},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

static void what_is_selected_away_masked_or_shifted_out_is_no_use(void **state)
{
    static const HazardCase cases[] = {
        {READ "s_mov_b64 vcc, -1; v_cndmask_b32 v5, v4, v0, vcc" USE, ""},
        {READ "s_mov_b64 vcc, -2; v_cndmask_b32 v5, v4, v0, vcc" USE, USED},
        {READ "v_cmp_gt_f32 vcc, v4, v0; v_cndmask_b32 v5, v0, v1, vcc" USE, USED},
        {READ "v_cmp_gt_f32 vcc, v4, v0; s_and_b64 vcc, vcc, 0; s_cbranch_vccz 0", ""},
        {READ "v_cmp_gt_f32 vcc, v4, v0; s_or_b64 vcc, vcc, 1; s_cbranch_vccz 0", ""},
        {READ "v_xor_b32 v5, v4, v4" USE, ""},
        {READ "ds_read_b32 v6, v1 offset:256; v_sub_u32 v5, v4, v6" USE, USED},
        {READ "v_mul_lo_u32 v5, v4, 0" USE, ""},
        {READ "v_mul_f32 v5, 0, v4" USE, USED}, /* it may be NaN */
        {READ "v_max_f32 v5, 1.0, v4" USE, USED},
        {READ "v_add_u32 v5, 0x100, v4; v_lshrrev_b32 v5, 20, v5" USE, USED},
        {READ_PADDED "v_and_b32 v5, 0xff, v4" USE, ""},
        {READ_PADDED "v_and_b32 v5, 0x1ff, v4" USE, USED},
        {READ_PADDED "v_lshlrev_b32 v5, 24, v4" USE, ""},
        {READ_PADDED "v_bfe_i32 v5, v4, 1, 7" USE, ""},
        {READ_PADDED "v_bfe_i32 v5, v4, 1, 8" USE, USED},
        {READ_PADDED "v_add_u32 v5, v0, v4; v_and_b32 v5, 0xff, v5" USE, ""},
        {READ_PADDED "s_mov_b32 s8, 0x01040004; v_perm_b32 v5, v4, v0, s8" USE, ""},
        {READ_PADDED "v_cvt_f32_ubyte0 v5, v4" USE, ""},
        {READ_PADDED "v_add_u32_sdwa v5, v0, v4 src1_sel:BYTE_0" USE, ""},
        {READ_PADDED "v_cmp_eq_u32_sdwa vcc, v4, v0 src0_sel:BYTE_2; s_cbranch_vccz 0",
         "ds_read_b32 s_cbranch_vccz"},
        {READ_PADDED "v_cmp_eq_u32 vcc, 0, v4; s_cbranch_vccz 0", ""},
        {READ_PADDED "v_cmp_eq_u32 vcc, 0x4507, v4; s_cbranch_vccz 0",
         "ds_read_b32 s_cbranch_vccz"},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

#define BRANCH "; s_cbranch_vccz 0"
#define BRANCHED "ds_read_b32 s_cbranch_vccz"

static void a_test_that_only_rare_values_pass_is_a_use(void **state)
{
    static const HazardCase cases[] = {
        {READ "v_cmp_lt_i32 vcc, 0x7ffffff0, v4" BRANCH, BRANCHED},
        {READ "v_cmp_lt_f32 vcc, 3e38, v4" BRANCH, BRANCHED},
        {READ "v_mul_f32 v4, 0.5, v4; v_cmp_gt_f32 vcc, -1e38, v4" BRANCH, BRANCHED},
        {READ "v_add_f32 v4, 700.0, v4; v_cmp_eq_f32 vcc, 0x449a5aaa, v4" BRANCH, BRANCHED},
        {READ "v_exp_f32 v4, v4; v_cmp_eq_f32 vcc, 1.2345, v4" BRANCH, BRANCHED},
        {READ "v_min_u32 v4, 100, v4; v_cmp_eq_u32 vcc, 27, v4" BRANCH, BRANCHED},
        {READ "v_bcnt_u32_b32 v4, v4, 0; v_cmp_eq_u32 vcc, 7, v4" BRANCH, BRANCHED},
        {READ "v_mfma_f32_4x4x1_16b_f32 v[8:11], v4, v0, 0; v_cmp_eq_f32 vcc, 1.1, v8" BRANCH,
         BRANCHED},
        /* No value passes these. */
        {READ "v_and_b32 v4, 0xf0f, v4; v_cmp_eq_u32 vcc, 0x10, v4" BRANCH, ""},
        {READ "v_lshrrev_b32 v4, 1, v4; v_cmp_gt_i32 vcc, 0, v4" BRANCH, ""},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 1, cases);
}

/* The high half of v4 is undefined. */
#define READ_HALF "ds_write_b16 v1, v0; ds_read_b32 v4, v1; "

static void halves_are_followed_apart(void **state)
{
    static const HazardCase cases[] = {
        {READ_HALF "v_add_f16 v5, v4, v4" USE, ""},
        {READ_HALF "v_pk_add_f16 v5, v4, v0; v_and_b32 v5, 0xffff, v5" USE, ""},
        {READ_HALF "v_pk_add_f16 v5, v4, v0 op_sel_hi:[0,1]" USE, ""},
        {READ_HALF "v_pk_add_f16 v5, v4, v0" USE, USED},
        {READ_HALF "v_pack_b32_f16 v5, v4, v4" USE, ""},
        {READ_HALF "global_store_short v1, v4, s[2:3]", ""},
        {READ_HALF "global_store_short_d16_hi v1, v4, s[2:3]",
         "ds_read_b32 global_store_short_d16_hi"},
        {"ds_read_u16_d16_hi v4, v1; v_and_b32 v5, 0xffff, v4" USE, ""},
        {"ds_read_u8 v4, v1; v_lshrrev_b32 v5, 8, v4" USE, ""},
        {"ds_read_i8 v4, v1; v_lshrrev_b32 v5, 8, v4" USE, "ds_read_i8 global_store_dword"},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

/* Lane 5 of v4 alone is undefined. */
#define READ_LANE "s_mov_b64 exec, 32; ds_read_b32 v4, v1; s_mov_b64 exec, -1; "

static void lanes_are_followed_apart(void **state)
{
    static const HazardCase cases[] = {
        {READ_LANE "s_mov_b64 exec, 31; v_mov_b32 v5, v4" USE, ""},
        {READ_LANE "s_mov_b64 exec, 31; v_mov_b32 v4, 0; s_mov_b64 exec, -1; v_mov_b32 v5, v4" USE,
         USED},
        {READ_LANE "v_readlane_b32 s8, v4, 6; v_mov_b32 v5, s8" USE, ""},
        {READ_LANE "v_readlane_b32 s8, v4, 5; v_mov_b32 v5, s8" USE, USED},
        {READ_LANE "v_writelane_b32 v4, s0, 5; v_mov_b32 v5, v4" USE, ""},
        {READ_LANE "v_mov_b32_dpp v5, v4 quad_perm:[0,0,2,3]" USE, ""},
        {READ_LANE "v_mov_b32_dpp v5, v4 row_shr:1; s_mov_b64 exec, 64" USE, USED},
        {READ_LANE "v_and_b32 v6, 8, v1; ds_bpermute_b32 v5, v6, v4" USE, ""},
        {READ_LANE "v_mov_b32 v6, 20; ds_bpermute_b32 v5, v6, v4; s_mov_b64 exec, 1" USE, USED},
        {READ_LANE "ds_swizzle_b32 v5, v4 offset:swizzle(BROADCAST,32,4)" USE, ""},
        /* Row 5 of D is in its second register, in lanes 16 to 31. */
        {READ_LANE "v_mfma_f32_16x16x4_f32 a[0:3], v4, v0, 0; v_accvgpr_read_b32 v5, a0" USE, ""},
        {READ_LANE "v_mfma_f32_16x16x4_f32 a[0:3], v4, v0, 0; v_accvgpr_read_b32 v5, a1; "
                   "s_mov_b64 exec, 0xffff" USE,
         ""},
        {READ_LANE "v_mfma_f32_16x16x4_f32 a[0:3], v4, v0, 0; v_accvgpr_read_b32 v5, a1" USE, USED},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

static void the_first_read_is_named_however_far_the_value_goes(void **state)
{
    static const HazardCase cases[] = {
        {READ "scratch_store_dword off, v4, off; scratch_load_dword v5, off, off" USE, USED},
        {READ "ds_write2_b32 v2, v0, v4 offset1:1; ds_read_u16 v5, v2 offset:5" USE, USED},
        {READ "ds_write2_b32 v2, v0, v4 offset1:1; ds_read_u16 v5, v2 offset:2" USE, ""},
        {READ
         "scratch_load_dword v6, off, off; s_mov_b64 vcc, -1; v_cndmask_b32 v5, v6, v4, vcc" USE,
         USED},
        {READ
         "v_readlane_b32 s8, v4, 0; s_mov_b32 m0, 2; s_movreld_b32 s10, s8; v_mov_b32 v5, s12" USE,
         USED},
        {"s_mov_b32 m0, 0; global_load_lds_dword v1, s[0:1]; ds_read_b32 v5, v1" USE,
         "global_load_lds_dword global_store_dword"},
        {"s_mov_b32 m0, 0; global_load_lds_dword v1, s[2:3]; ds_read_b32 v5, v1" USE, ""},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

/* Of each 16 lanes' four rows, the last is undefined. It ends in the high half of v7. */
#define TRANSPOSE                                                                                  \
    "v_lshlrev_b32 v3, 3, v0; s_mov_b32 exec_lo, 0x0fff0fff; s_mov_b32 exec_hi, exec_lo; "         \
    "ds_write_b64 v3, v[0:1]; s_mov_b64 exec, -1; ds_read_b64_tr_b16 v[6:7], v3; "

static void a_transposing_read_deals_out_the_undefined_bits(void **state)
{
    static const HazardCase cases[] = {
        {TRANSPOSE "v_lshl_or_b32 v5, v7, 16, v6" USE, ""},
        {TRANSPOSE "s_mov_b64 exec, 1; v_mov_b32 v5, v7" USE,
         "ds_read_b64_tr_b16 global_store_dword"},
    };
    ASSERT_HAZARDS("gfx950", FINDING_UNINITIALIZED, 64, cases);
}

static void an_atomic_reads_what_it_does_not_replace(void **state)
{
    static const HazardCase cases[] = {
        {"global_atomic_add v3, v0, s[0:1]", "global_atomic_add global_atomic_add"},
        {"global_atomic_add_f32 v1, v0, s[0:1]", "global_atomic_add_f32 global_atomic_add_f32"},
        {"global_atomic_swap v1, v0, s[0:1]", ""},
        {"global_atomic_and v1, v3, s[0:1]", ""},
        {"global_store_dword v1, v0, s[0:1]; global_atomic_add v5, v1, v0, s[0:1] sc0" USE, ""},
        {"ds_wrxchg_rtn_b32 v5, v1, v0" USE, "ds_wrxchg_rtn_b32 global_store_dword"},
        {"ds_max_u32 v1, v0; ds_read_b32 v5, v1" USE, "ds_max_u32 global_store_dword"},
        {"global_store_dword v1, v0, s[0:1]; " READ "buffer_atomic_add v4, v1, s[4:7], 0 offen sc0",
         "ds_read_b32 buffer_atomic_add"},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

/* Each lane has a struct {int; double} in LDS, and a copy of it in v[4:7]. */
#define STRUCT "ds_write_b32 v2, v0; ds_write_b64 v2, v[0:1] offset:8; ds_read_b128 v[4:7], v2; "

static void padding_may_be_copied_and_no_more(void **state)
{
    static const HazardCase cases[] = {
        {READ_PADDED "global_store_dword v1, v4, s[0:1]", ""},
        {STRUCT "global_store_dwordx4 v2, v[4:7], s[0:1]", ""},
        {STRUCT "global_store_dwordx4 v2, v[4:7], s[2:3]", ""},
        {STRUCT "global_store_dword v2, v5, s[0:1] offset:4", ""},
        {STRUCT "ds_read_b32 v5, v1; global_store_dword v1, v5, s[0:1]", ""},
        {STRUCT "ds_read_u8 v5, v0; global_store_byte v0, v5, s[0:1]", ""},
        {STRUCT "global_store_dword v1, v5, s[0:1]", "ds_read_b128 global_store_dword"},
        {STRUCT "v_add_u32 v5, 1, v5; global_store_dwordx4 v2, v[4:7], s[0:1]",
         "ds_read_b128 global_store_dwordx4"},
        {STRUCT
         "global_store_dwordx4 v2, v[4:7], s[0:1]; global_load_dword v5, v2, s[0:1] offset:4" USE,
         "global_load_dword global_store_dword"},
        /* An array's last element, a byte that is widened, and a word of an unwritten array. */
        {"s_lshr_b64 exec, exec, 1; ds_write_b32 v1, v0; s_mov_b64 exec, -1; " READ
         "global_store_dword v1, v4, s[0:1]",
         USED},
        {STRUCT "ds_read_u8 v5, v2 offset:4; global_store_dword v1, v5, s[0:1]",
         "ds_read_u8 global_store_dword"},
        {"ds_read_b32 v5, v1; global_store_dwordx2 v2, v[4:5], s[0:1]",
         "ds_read_b32 global_store_dwordx2"},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 32, cases);
}

/* Only lane 5 is undecided. On this run it takes no part in what follows. */
#define IF READ_LANE "v_cmp_lt_u32 vcc, 9, v4; s_and_saveexec_b64 s[8:9], vcc; "
#define ELSE "s_xor_b64 s[8:9], exec, s[8:9]; s_andn2_saveexec_b64 s[8:9], s[8:9]; "
#define JOIN "join: s_or_b64 exec, exec, s[8:9]"
#define PICK                                                                                       \
    READ_LANE "scratch_store_dwordx2 off, v[0:1], off; v_and_b32 v4, 4, v4; scratch_load_dword "   \
              "v5, v4, off"
#define DROP "; s_mov_b64 exec, 31"

static void a_branch_or_an_address_that_only_selects_is_no_use(void **state)
{
    static const HazardCase cases[] = {
        {IF "s_cbranch_execz join; v_mov_b32 v5, 1; " JOIN DROP USE, ""},
        {IF "s_cbranch_execz join; v_mov_b32 v5, 1; " JOIN USE, USED},
        {IF "v_mov_b32 v6, 1; " ELSE "global_load_dword v5, v1, s[2:3]; " JOIN DROP USE, ""},
        {IF "v_mov_b32 v6, 1; " ELSE "global_load_dword v5, v1, s[2:3]; " JOIN USE, USED},
        {IF "v_mov_b32 v6, 1; " JOIN USE, ""},
        {IF "s_cbranch_execnz far; " JOIN USE "; s_endpgm; far: v_mov_b32 v5, 1; s_branch join",
         USED},
        {IF "s_and_saveexec_b64 s[10:11], s[0:1]; s_or_b64 exec, exec, s[10:11]; v_mov_b32 v5, "
            "1; " JOIN USE,
         USED},
        {IF "v_cmp_eq_u32 s[10:11], 5, v0; " JOIN "; v_cndmask_b32 v5, 0, 1, s[10:11]" USE, USED},
        {IF "s_cbranch_execz join; ds_write_b32 v1, v0; " JOIN, "ds_read_b32 s_and_saveexec_b64"},
        {IF "s_cbranch_execz join; s_trap 2; " JOIN, "ds_read_b32 s_and_saveexec_b64"},
        {PICK DROP USE, ""},
        {PICK USE, USED},
        {IF "v_mov_b32 v6, 4; " JOIN "; scratch_load_dword v5, v6, off", ""},
        {READ "scratch_load_dword v5, v4, off", "ds_read_b32 scratch_load_dword"},
        {IF JOIN "; s_and_saveexec_b64 s[10:11], vcc; global_store_dword v1, v0, s[2:3]",
         "ds_read_b32 s_and_saveexec_b64"},
    };
    ASSERT_HAZARDS("gfx942", FINDING_UNINITIALIZED, 64, cases);
}

/* Lane 5 of v4 to v7 is undefined, and the sums start as 0. */
#define READ_FACTOR "s_mov_b64 exec, 32; ds_read_b128 v[4:7], v2; s_mov_b64 exec, -1; "
#define FACTOR_USED "ds_read_b128 global_store_dword"

static void sparse_and_scaled_matrices_keep_their_rows_apart(void **state)
{
    static const HazardCase cases[] = {
        {READ_FACTOR
         "v_smfmac_f32_16x16x32_f16 v[8:11], v[4:5], v[12:15], v3; v_mov_b32 v5, v8" USE,
         ""},
        {READ_FACTOR
         "v_smfmac_f32_16x16x32_f16 v[8:11], v[4:5], v[12:15], v3; v_mov_b32 v5, v9" USE,
         FACTOR_USED},
        {READ_FACTOR "v_mfma_scale_f32_16x16x128_f8f6f4 v[8:11], v[12:19], v[12:19], 0, v4, v0; "
                     "v_mov_b32 v5, v8" USE,
         ""},
        {READ_FACTOR "v_mfma_scale_f32_16x16x128_f8f6f4 v[8:11], v[12:19], v[12:19], 0, v4, v0; "
                     "v_mov_b32 v5, v9" USE,
         FACTOR_USED},
    };
    ASSERT_HAZARDS("gfx950", FINDING_UNINITIALIZED, 64, cases);
}

#define RDNA_READ_LANE "s_mov_b32 exec_lo, 32; ds_read_b32 v4, v1; s_mov_b32 exec_lo, -1; "
#define RDNA_USED "ds_load_b32 global_store_b32"

static void rdna_is_followed_likewise(void **state)
{
    static const HazardCase either[] = {
        {READ "v_cmpx_eq_u32 99, v4", "ds_load_b32 v_cmpx_eq_u32"},
        {READ "v_readfirstlane_b32 s8, v4; s_cmp_lt_f32 s8, 1.0; s_cbranch_scc1 0",
         "ds_load_b32 s_cbranch_scc1"},
        {READ "v_mov_b32 v5, v4; ds_load_u16_d16 v5, v1 offset:4096; v_and_b32 v5, 0xffff, v5" USE,
         ""},
        {READ "v_mov_b32 v5, v4; ds_load_u16_d16 v5, v1 offset:4096" USE, RDNA_USED},
        {READ_HALF "v_add_nc_u16 v5, v4, v0" USE, ""},
        {READ_HALF "v_add_nc_u16 v5, v4, v0 op_sel:[1,0,1]; v_and_b32 v5, 0xffff, v5" USE, ""},
        {READ_HALF "v_add_nc_u16 v5, v4, v0 op_sel:[1,0,1]" USE, RDNA_USED},
        {READ "ds_bpermute_b32 v5, v1, v4", ""},
    };
    static const HazardCase narrow[] = {
        {READ "v_dual_mov_b32 v4, v5 :: v_dual_mov_b32 v5, v4" USE, RDNA_USED},
        {READ "v_dual_mov_b32 v4, v5 :: v_dual_mov_b32 v5, v4; v_mov_b32 v5, v4" USE, ""},
        {READ "s_load_b32 vcc_hi, s[0:1], 0; s_mov_b32 vcc_lo, 0; s_cbranch_vccz 0", ""},
        {RDNA_READ_LANE "v_permlanex16_b32 v5, v4, 0, 0" USE, ""},
        {RDNA_READ_LANE "v_permlanex16_b32 v5, v4, 5, 0" USE, RDNA_USED},
        {RDNA_READ_LANE
         "v_wmma_f32_16x16x16_f16 v[8:15], v[4:7], v[16:19], 0; v_mov_b32 v5, v12" USE,
         ""},
        {RDNA_READ_LANE
         "v_wmma_f32_16x16x16_f16 v[8:15], v[4:7], v[16:19], 0; v_mov_b32 v5, v13" USE,
         RDNA_USED},
    };
    ASSERT_HAZARDS("gfx1201", FINDING_UNINITIALIZED, 32, either);
    ASSERT_HAZARDS("gfx1150", FINDING_UNINITIALIZED, 64, either);
    ASSERT_HAZARDS("gfx1201", FINDING_UNINITIALIZED, 32, narrow);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_reported_where_it_decides_or_reaches_the_host),
        cmocka_unit_test(what_is_selected_away_masked_or_shifted_out_is_no_use),
        cmocka_unit_test(a_test_that_only_rare_values_pass_is_a_use),
        cmocka_unit_test(halves_are_followed_apart),
        cmocka_unit_test(lanes_are_followed_apart),
        cmocka_unit_test(the_first_read_is_named_however_far_the_value_goes),
        cmocka_unit_test(a_transposing_read_deals_out_the_undefined_bits),
        cmocka_unit_test(an_atomic_reads_what_it_does_not_replace),
        cmocka_unit_test(padding_may_be_copied_and_no_more),
        cmocka_unit_test(a_branch_or_an_address_that_only_selects_is_no_use),
        cmocka_unit_test(sparse_and_scaled_matrices_keep_their_rows_apart),
        cmocka_unit_test(rdna_is_followed_likewise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
