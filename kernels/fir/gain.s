// gain(float *samples, float factor) scales one sample for each work-item, in workgroups of 64.
    .text
    .globl gain
    .p2align 8
    .type gain, @function
gain:
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_load_dword s6, s[0:1], 8
    v_lshl_add_u32 v0, s2, 6, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[4:5]
    s_waitcnt vmcnt(0)
    v_mul_f32 v1, s6, v1
    global_store_dword v0, v1, s[4:5]
    s_endpgm
    .size gain, . - gain

    .rodata
    .p2align 6
    .amdhsa_kernel gain
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_kernarg_size 12
        .amdhsa_next_free_vgpr 4
        .amdhsa_next_free_sgpr 8
        .amdhsa_accum_offset 4
    .end_amdhsa_kernel

    .amdgpu_metadata
amdhsa.version: [1, 1]
amdhsa.kernels:
  - .name: gain
    .symbol: gain.kd
    .args:
      - {.name: samples, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: factor, .offset: 8, .size: 4, .value_kind: by_value}
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 64
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .end_amdgpu_metadata
