/* The unpacked images in the cache's folder. Any number of processes may use one store.
 *
 *   images/ID/root         the files; the name appears only once they are whole
 *   images/ID/about.json   its reference, size and environment
 *   images/ID/work         downloads and a root that is not whole yet
 *   images/names/DIGEST    the image that a name meant when it was last looked up */
#pragma once

#include "base/logger.h"
#include "image/description.h"

#include <time.h>

/* One image's folder, held against pruning. Start it as `{0}`. */
typedef struct {
    Arena arena;
    const char *folder; /* NULL while nothing is held */
    Fd hold;
    Fd work_lock;
    const char *work; /* set between slot_begin and slot_end */
    const char *root; /* set once the image is whole, as the next is */
    Strings environment;
} ImageSlot;
void ImageSlot_cleanup(ImageSlot *slot);

/* Takes the image if it is there, and writes nothing. */
bool slot_find(ImageSlot *slot, const char *cache, Digest id);
/* Waits for any other process that is at work on it. Then either `root` is set, or `work` is, and
 * holds no more than earlier downloads. */
MUST_CHECK bool slot_begin(ImageSlot *slot, const char *cache, Digest id, const Logger *logger,
                           Error *error);
/* The folder to unpack in. Clean-up removes it, unless slot_end has made it the root. */
const char *slot_draft(ImageSlot *slot);
MUST_CHECK bool slot_end(ImageSlot *slot, const char *reference, Strings environment, Error *error);

/* A name is any text that stands for an image. Only `digest` and `id` are kept. */
bool store_recall(const char *cache, const char *name, ImageDescription *description);
void store_remember(const char *cache, const char *name, const ImageDescription *description);

typedef struct {
    const char *folder;
    const char *reference; /* NULL for one that is not whole */
    uint64_t size;
    uint64_t files;
    struct timespec used;
} StoredImage;

typedef LIST(StoredImage) StoredImages;

StoredImages store_list(Arena *arena, const char *cache);
/* Leaves an image that is in use. */
MUST_CHECK bool store_remove(const StoredImage *image, bool *removed, Error *error);
