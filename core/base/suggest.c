#include "core/base/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 128, MOST_EDITS = 4 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Counts insertions, deletions, substitutions and swaps of neighbours, ignoring case. Returns some
// number above `limit` as soon as the distance is known to exceed it.
static int edit_distance(const char *a, int a_length, const char *b, int b_length, int limit) {
    if (abs(a_length - b_length) > limit)
        return limit + 1;
    int rows[3][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        int64_t row_best = i;
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            int64_t best = mf_min(above[j], row[j - 1]) + 1;
            best = mf_min(best, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = mf_min(best, two_above[j - 2] + 1);
            row[j] = (int)best;
            row_best = mf_min(row_best, best);
        }
        if (row_best > limit)
            return limit + 1;
    }
    return rows[a_length % 3][b_length];
}

void mf_suggestion_offer(mf_suggestion *suggestion, const char *name) {
    size_t typed_length = strlen(suggestion->typed), name_length = strlen(name);
    if (typed_length > LONGEST_NAME || name_length > LONGEST_NAME)
        return;
    int limit = suggestion->best ? suggestion->distance - 1
                                 : (int)mf_min(MOST_EDITS, 1 + (int64_t)typed_length / 4);
    int distance =
        edit_distance(suggestion->typed, (int)typed_length, name, (int)name_length, limit);
    if (distance <= limit) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
