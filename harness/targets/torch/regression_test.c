#include "harness/targets/torch/regression_test.h"

#include <ctype.h>

#include "core/base/printable.h"
#include "harness/targets/torch/portable_source.h"
#include "harness/targets/torch/script.h"

static const char test_case_import[] =
    "\ntry:\n"
    "    from torch.testing._internal.common_utils import TestCase, run_tests\n"
    "except ImportError:  # It needs PyTorch's test requirements.\n"
    "    from unittest import TestCase, main as run_tests\n";

// Keeps the letters and digits, as in "AtenAdd" or "aten_add".
static void add_identifier(mf_text *text, const char *words, bool is_class) {
    for (const char *at = words; *at; at++) {
        bool is_first = at == words || !isalnum((unsigned char)at[-1]);
        if (!isalnum((unsigned char)*at))
            continue;
        mf_text_add(text, is_first && !is_class ? "_" : "");
        mf_text_add_char(text, (char)(is_first && is_class ? toupper((unsigned char)*at) : *at));
    }
}

static void add_assertion(mf_text *body, mf_script *s) {
    mf_kind kind = s->mismatch.kind;
    if (s->mismatch.cached)
        mf_text_printf(body, "%s  # fills FakeTensor's dispatch cache\n", s->fake);
    if (s->form == MF_SCRIPT_DIES)
        mf_text_printf(body, "self.assertFalse(%s)\n", mf_script_death_check(s));
    else if (s->form == MF_SCRIPT_AUDITS)
        mf_text_printf(body, "self.assertIsNone(%s)\n", s->real);
    else if (s->form == MF_SCRIPT_CHECKS_SCHEMA)
        mf_text_printf(body, "self.assertFalse(%s%s)\n", mf_script_side_at_fault(s),
                       s->has_symbols ? "[\"answer\"]" : "");
    else if (kind == MF_KIND_ACCEPTS_INVALID)
        mf_text_printf(body, "with self.assertRaises(Exception):\n    %s\n", s->fake);
    else if (s->form == MF_SCRIPT_RAISES)
        mf_text_printf(body, "%s  # must not raise\n",
                       s->mismatch.side == MF_SIDE_REAL ? s->real : s->fake);
    else if (s->exists)
        mf_text_printf(body, "real, fake = %s, %s\nself.assertFalse(%s, (fake, real))\n", s->real,
                       s->fake, s->exists);
    else
        mf_text_printf(body, "self.assertEqual(%s, %s)\n", s->fake, s->real);
}

static void add_method(mf_text *code, mf_script *s) {
    mf_text body = {0};
    mf_text_printf(&body, "%s\n", s->definitions.data);
    add_assertion(&body, s);
    mf_text_add(code, "    def test");
    add_identifier(code,
                   mf_starts_with(s->finding->op, "aten.") ? s->finding->op + strlen("aten")
                                                           : s->finding->op,
                   false);
    add_identifier(code, mf_kind_name(s->finding->mismatch.kind), false);
    mf_text_printf(code, "_%.4s(self):\n", s->finding->id);
    for (const char *line = body.data; *line; line += strcspn(line, "\n") + 1)
        mf_text_printf(code, "%s%.*s\n", *line == '\n' ? "" : "        ", (int)strcspn(line, "\n"),
                       line);
    mf_text_add_char(code, '\n');
    mf_text_free(&body);
}

bool mf_torch_write_test(mf_text *out, const mf_catalogue *catalogue,
                         const mf_finding_list *findings, const mf_origin *origin) {
    mf_text methods = {0}, code = {0};
    for (int i = 0; i < findings->count; i++) {
        mf_script s;
        if (mf_script_prepare(&s, catalogue, findings->items[i], origin))
            add_method(&methods, &s);
        mf_script_free(&s);
    }
    if (methods.length == 0)
        return false;
    const char *function = findings->items[0]->cause.function;
    mf_text_add(&code, test_case_import);
    mf_script_add_user_imports(&code, origin);
    mf_text_add(&code, "\n\nclass Test");
    add_identifier(&code, function, true);
    mf_text_printf(&code,
                   "Regression(TestCase):\n%s\nif __name__ == \"__main__\":\n    run_tests()\n",
                   methods.data);
    mf_text_add(out, "# A regression test for ");
    mf_add_printable(out, function);
    mf_text_add(out, ", written by metafuzz. It fails on PyTorch ");
    mf_add_printable(out, origin->real_version);
    mf_text_add(out, ".\n");
    mf_add_portable_source(out, code.data);
    mf_text_add(out, code.data);
    mf_text_free(&methods);
    mf_text_free(&code);
    return true;
}
