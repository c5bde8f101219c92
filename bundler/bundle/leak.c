/* Each spelling of the key gives two marks, its start and its end, so that a line break between
 * them does not hide it. Wherever a mark lies, it covers one of the words that are sampled at every
 * STRIDE bytes. So one pass with one look-up for each sample serves all the marks. */
#include "bundle/leak.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    STRIDE = 16,
    MARK_SIZE = STRIDE + sizeof(uint64_t),
    MOST_MARKS = 32,
    SLOT_BITS = 12,
    SLOT_COUNT = 1 << SLOT_BITS,
    LONGEST_SPELLING = 128,
};

struct LeakScanState {
    uint8_t marks[MOST_MARKS][MARK_SIZE];
    size_t mark_count;
    uint64_t words[SLOT_COUNT];  /* a hash set of the marks' words; 0 is a free slot */
    uint8_t seam[2 * MARK_SIZE]; /* the end of the stream so far, then the start of a piece */
};

void LeakScan_cleanup(LeakScan *scan)
{
    if (*scan)
        explicit_bzero(*scan, sizeof **scan);
    free(*scan);
    *scan = NULL;
}

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The slot that holds the word, or the free one where it would go. */
static uint64_t *slot_of(LeakScan scan, uint64_t word)
{
    size_t slot = (word * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SLOT_BITS);
    while (scan->words[slot] != 0 && scan->words[slot] != word)
        slot = (slot + 1) % SLOT_COUNT;
    return &scan->words[slot];
}

static void add_mark(LeakScan scan, const uint8_t *mark)
{
    memcpy(scan->marks[scan->mark_count++], mark, MARK_SIZE);
    for (size_t i = 0; i < STRIDE; i++)
        *slot_of(scan, word_at(mark + i)) = word_at(mark + i);
}

static void add_spelling(LeakScan scan, Bytes spelling)
{
    add_mark(scan, spelling.data);
    add_mark(scan, spelling.data + spelling.size - MARK_SIZE);
}

/* Of the whole groups of three bytes that start at `skipped`. */
static Bytes to_base64(uint8_t *text, Bytes bytes, size_t skipped)
{
    const int size = (int)(bytes.size - skipped) / 3 * 3;
    return (Bytes){text, (uint64_t)EVP_EncodeBlock(text, bytes.data + skipped, size)};
}

/* How base64 spells bytes depends on how many come before them. */
static void add_base64(LeakScan scan, Bytes bytes)
{
    uint8_t text[LONGEST_SPELLING];
    for (size_t skipped = 0; skipped < 3; skipped++)
        add_spelling(scan, to_base64(text, bytes, skipped));
    explicit_bzero(text, sizeof text);
}

static void add_hexadecimal(LeakScan scan, Bytes bytes, const char *digits)
{
    uint8_t text[LONGEST_SPELLING];
    for (size_t i = 0; i < 2 * bytes.size; i++)
        text[i] = (uint8_t)digits[bytes.data[i / 2] >> (i % 2 ? 0 : 4) & 0xf];
    add_spelling(scan, (Bytes){text, 2 * bytes.size});
    explicit_bzero(text, sizeof text);
}

LeakScan leak_scan_open(const SigningKey *key)
{
    enum { SKIPPED_IN_PEM = 2 }; /* 16 bytes of PKCS#8 come before the key */
    LeakScan scan = allocated(calloc(1, sizeof *scan));
    uint8_t raw[PRIVATE_KEY_SIZE];
    uint8_t pem[LONGEST_SPELLING];
    const Bytes secret = {raw, sizeof raw};
    signing_key_bytes(key, raw);
    add_spelling(scan, secret);
    add_base64(scan, secret);
    add_base64(scan, to_base64(pem, secret, SKIPPED_IN_PEM));
    add_hexadecimal(scan, secret, "0123456789abcdef");
    add_hexadecimal(scan, secret, "0123456789ABCDEF");
    explicit_bzero(raw, sizeof raw);
    explicit_bzero(pem, sizeof pem);

    if (key->encrypted) {
        const Bytes ciphertext = {key->ciphertext, sizeof key->ciphertext};
        add_spelling(scan, ciphertext);
        add_base64(scan, ciphertext);
    }
    return scan;
}

static bool holds_mark(LeakScan scan, Bytes bytes)
{
    bool suspect = false;
    for (uint64_t at = 0; !suspect && at + sizeof(uint64_t) <= bytes.size; at += STRIDE)
        suspect = *slot_of(scan, word_at(bytes.data + at)) != 0;
    for (size_t i = 0; suspect && i < scan->mark_count; i++)
        if (memmem(bytes.data, bytes.size, scan->marks[i], MARK_SIZE))
            return true;
    return false;
}

bool leak_scan_finds(LeakScan scan, Bytes piece)
{
    const size_t edge = MIN(piece.size, (uint64_t)MARK_SIZE);
    if (edge == 0)
        return false;
    memcpy(scan->seam + MARK_SIZE, piece.data, edge);
    const bool found =
        holds_mark(scan, (Bytes){scan->seam, MARK_SIZE + edge}) || holds_mark(scan, piece);
    memmove(scan->seam, scan->seam + edge, MARK_SIZE - edge);
    memcpy(scan->seam + MARK_SIZE - edge, piece.data + piece.size - edge, edge);
    return found;
}
