// A version 2 code object, for clang 15: a hidden kernel, no .kd symbols, and its target and
// metadata in notes.
    .hsa_code_object_version 2, 1
    .hsa_code_object_isa 8, 0, 3, "AMD", "AMDGPU"
    .text
    .globl old
    .hidden old
    .p2align 8
    .amdgpu_hsa_kernel old
old:
    .amd_kernel_code_t
        kernarg_segment_byte_size = 16
    .end_amd_kernel_code_t
    s_mov_b32 s0, 7
    s_endpgm

    .amd_amdgpu_hsa_metadata
Version: [ 1, 0 ]
Kernels:
  - Name: old
    SymbolName: 'old@kd'
    Args:
      - { Name: count, Size: 4, Align: 4, ValueKind: ByValue }
      - { Name: values, Size: 8, Align: 8, ValueKind: GlobalBuffer, AddrSpaceQual: Global }
    CodeProps:
      KernargSegmentSize: 16
      GroupSegmentFixedSize: 32
      PrivateSegmentFixedSize: 0
      KernargSegmentAlign: 8
      WavefrontSize: 64
      MaxFlatWorkGroupSize: 256
    .end_amd_amdgpu_hsa_metadata
