/* What a matrix instruction multiplies, and where the elements are in a wave's registers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* fp8 and bf8 are OCP's. The first five stand in the order of their numbers in an instruction. */
typedef enum __attribute__((packed)) {
    OF_FP8,
    OF_BF8,
    OF_FP6,
    OF_BF6,
    OF_FP4,
    OF_FP8_FNUZ,
    OF_BF8_FNUZ,
    OF_F16,
    OF_BF16,
    OF_XF32,
    OF_F32,
    OF_F64,
    OF_U2,
    OF_I4,
    OF_U4,
    OF_I8,
    OF_U8,
    OF_I32,
} Element;

typedef enum __attribute__((packed)) { LAYOUT_CDNA, LAYOUT_RDNA3, LAYOUT_RDNA4 } MatrixLayout;

/* D = A B + C, for one or more blocks of square D. */
typedef struct {
    uint8_t side; /* of D */
    uint8_t depth;
    uint8_t blocks;
    Element factors[2]; /* of A and B */
    Element sum;        /* of C and D */
    MatrixLayout layout;
    /* A holds two of each four elements along k. The third source says which, and D is also C. */
    bool sparse;
} MatrixShape;

typedef struct {
    MatrixShape shape;
    uint8_t words[4];        /* the vector registers of each source, and of the destination */
    uint8_t negated;         /* a bit for each of A, B and C; for A and B, their even elements */
    uint8_t negated_high;    /* their odd elements; and for C, that its sign is first cleared */
    uint8_t broadcast_size;  /* CBSZ: 2^n blocks share one block's A */
    uint8_t broadcast_block; /* ABID: which one */
    uint8_t b_pattern;       /* BLGP: how B's lanes are rearranged */
    uint8_t index_set;       /* which part of a sparse instruction's third source counts */
    bool high_half;          /* of each word, holds RDNA 3's 16-bit C and D */
    bool clamp;
} MatrixFields;
