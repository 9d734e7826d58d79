// A printed graph does not say what its tensors hold. If a call refuses the default contents, it is
// tried with others.
#pragma once

#include "core/case/case.h"

enum { MF_CONTENTS_CHOICES = 3 };

// Gives the inputs that state no contents those of one choice. Returns whether that changed any.
bool mf_choose_contents(mf_arena *arena, mf_case *c, int choice);
