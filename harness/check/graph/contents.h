// A printed graph does not say what its tensors hold, so a call that refuses ours gets others.
#pragma once

#include "core/case/case.h"

enum { MF_CONTENTS_CHOICES = 3 };

// Gives the inputs that state no contents those of one choice. Returns whether that changed any.
bool mf_choose_contents(mf_arena *arena, mf_case *c, int choice);
