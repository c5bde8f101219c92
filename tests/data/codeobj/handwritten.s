// Kernels as generators write them: function symbols of size 0, no amdhsa.target, a metadata
// version that contradicts the ELF header, and one kernel with no metadata at all.
    .macro kernel name
    .text
    .globl \name
    .protected \name
    .p2align 8
    .type \name, @function
\name:
    s_nop 1
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel \name
        .amdhsa_next_free_vgpr 4
        .amdhsa_next_free_sgpr 8
        .amdhsa_accum_offset 4
    .end_amdhsa_kernel
    .endm

    kernel first
    kernel first_of_two

    .amdgpu_metadata
amdhsa.version: [ 1, 0 ]
amdhsa.kernels:
  - .name: First
    .symbol: first.kd
    .language: Assembler
    .args:
      - { .name: alpha, .offset: 0, .size: 4, .value_kind: by_value, .value_type: f32 }
      - { .name: D, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: generic }
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 70000
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 256
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .end_amdgpu_metadata
