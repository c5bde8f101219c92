/* The members of a static library, in GNU's, LLVM's or BSD's form of `ar`. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

typedef struct {
    const char *name; /* several may have one name */
    Bytes stamp;      /* its time, owner and mode, as its header spells them */
    Bytes bytes;
} ArMember;

typedef LIST(ArMember) ArMembers;

bool is_static_library(Bytes bytes);
/* In the file's order, without the tables of symbols and of names. They borrow the bytes. A fault
 * is STATUS_INVALID. */
MUST_CHECK bool ar_members(Arena *arena, Bytes bytes, ArMembers *members, Error *error);
