/* What earlier runs learned about files, kept so that they need not be read again.
 *
 * A fact is filed under the stamps (device, inode, size, mode, mtime, ctime) of the files that it
 * came from, and is forgotten when one differs. No user can set a ctime, so a change always shows,
 * except within one tick of the file system's clock: a file as young as that is never remembered.
 * The memo only saves time. One that is damaged, foreign or cannot be written is an empty one.
 * Any thread may use it, and several processes may share its files. */
#pragma once

#include "base/digest.h"
#include "base/draft.h"
#include "base/list.h"

/* Start it as NULL. Clean-up saves what was learned. A NULL memo remembers nothing. */
typedef struct MemoState *Memo;
void Memo_cleanup(Memo *memo);

/* Keeps its files in `folder`/memo. With NULL it starts empty and saves nothing, so
 * every file is hashed afresh, once: that is the mode for `rebuild` and `--check`. */
Memo memo_open(const char *folder);

/* As file_digest. Threads that ask for one file at once share one reading of it. */
MUST_CHECK bool memo_digest(Memo memo, const char *path, Content *content, Error *error);
/* As draft_commit, and remembers the content of the bytes that the caller wrote. */
MUST_CHECK bool memo_commit(Memo memo, Draft *draft, Content content, Error *error);

/* The answer that was kept for `question`, or NULL if there is none or a witness has changed. */
const char *memo_recall(Arena *arena, Memo memo, const char *question);

/* A moment on the clock that stamps files. */
typedef int64_t Moment;
Moment moment_now(void);

/* Keeps an answer that was sought from `asked` on. Its witnesses are the absolute paths that it
 * depends on: files, folders (for their entries) and names that are absent. */
void memo_keep(Memo memo, const char *question, const char *answer, Strings witnesses,
               Moment asked);

/* Whether the file was written or replaced between that moment and now. */
bool file_changed_since(const char *path, Moment moment);
