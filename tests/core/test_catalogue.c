// The op catalogue: the built-in list, declared ops, facts, stems, patterns and suggestions.
#include "tests/support/test.h"

#include <stdio.h>

#include "harness/check/compare/factors.h"
#include "harness/check/promote/rules.h"

static const mf_op *op(const char *name) {
    const mf_op *found = mf_catalogue_find(test_catalogue(), name);
    if (!found)
        fail_msg("%s is missing", name);
    return found;
}

static void assert_same_facts(const mf_op *actual, mf_op_facts expected) {
    if (actual->facts.flags != expected.flags ||
        memcmp(actual->facts.arguments, expected.arguments, sizeof expected.arguments) != 0)
        fail_msg("%s has other facts than expected", actual->name);
}

static const mf_op *declare(mf_catalogue *catalogue, const char *schema) {
    mf_error error;
    const mf_op *declared = mf_catalogue_declare(catalogue, schema, 0, &error);
    if (!declared)
        fail_msg("%s", error.message);
    return declared;
}

static void every_row_loads(void **state) {
    (void)state;
    FILE *table = fopen(MF_SOURCE_DIR "/core/tensor/aten_ops.tsv", "r");
    char line[4096];
    int index = 0;
    assert_non_null(fgets(line, sizeof line, table));
    for (; fgets(line, sizeof line, table); index++) {
        char *row = line;
        const mf_op *loaded = op(strsep(&row, "\t"));
        assert_int_equal(loaded->index, index);
        assert_string_equal(loaded->family, strsep(&row, "\t"));
        for (char *tags = strsep(&row, "\t"); tags && *tags;)
            assert_true(loaded->tags & mf_op_tag_from_name(strsep(&tags, ",")));
        mf_op_facts facts;
        mf_error error;
        assert_true(mf_op_facts_parse(strsep(&row, "\t"), &loaded->schema, &facts, &error));
        assert_same_facts(loaded, facts);
        assert_string_equal(loaded->schema.text, strsep(&row, "\n"));
    }
    fclose(table);
    assert_true(index > 3000);
}

static void forms_and_bases(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"aten.add.Tensor", "functional", "add"},
        {"aten.add_.Tensor", "in-place", "add"},
        {"aten.add.out", "out", "add"},
        {"aten.split.Tensor", "view", "split"},
        {"aten.rrelu_with_noise.default", "impure", "rrelu_with_noise"},
        {"aten.__and__.Tensor", "functional", "__and__"},
        {"prims.convert_element_type.default", "functional", "convert_element_type"},
        {"operator.add.default", "functional", "operator.add"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        assert_string_equal(mf_op_form_name(op(rows[i][0])->form), rows[i][1]);
        assert_string_equal(op(rows[i][0])->base, rows[i][2]);
    }
    assert_true(op("aten.reshape.default")->tags & MF_TAG_COMPOSITE);
    assert_false(op("aten.view.default")->tags & MF_TAG_COMPOSITE);
    assert_true(op("aten.nonzero.default")->tags & MF_TAG_DYNAMIC_SHAPE);
}

static void declaring(void **state) {
    (void)state;
    mf_catalogue *catalogue = mf_catalogue_new();
    mf_error error;
    int count = catalogue->count;
    const mf_op *added = mf_catalogue_declare(catalogue, "my::scale_(Tensor! x) -> ()", 0, &error);
    assert_ptr_equal(added, mf_catalogue_find(catalogue, "my.scale_.default"));
    assert_int_equal(added->index, count);
    assert_int_equal(added->form, MF_FORM_IN_PLACE);
    assert_string_equal(added->base, "my.scale");

    const mf_op *relu = mf_catalogue_find(catalogue, "aten.relu.default");
    assert_ptr_equal(relu, mf_catalogue_declare(catalogue, "aten::relu(Tensor a, int b) -> Tensor",
                                                MF_TAG_RANDOM, &error));
    assert_int_equal(relu->schema.argument_count, 2);
    assert_int_equal(relu->tags, MF_TAG_RANDOM);
    assert_string_equal(relu->family, "pointwise");
    assert_null(mf_catalogue_declare(catalogue, "my::broken(", 0, &error));
    assert_int_equal(catalogue->count, count + 1);
    mf_catalogue_free(catalogue);
}

static void facts_come_from_the_table(void **state) {
    (void)state;
    assert_same_facts(op("aten.topk.values"),
                      (mf_op_facts){MF_FACT_ARBITRARY_TIES | MF_FACT_ARBITRARY_ORDER});
    assert_same_facts(op("aten.empty_like.default"),
                      (mf_op_facts){MF_FACT_ARBITRARY_CONTENTS | MF_FACT_JAGGED});
    assert_same_facts(op("aten.native_batch_norm.default"),
                      (mf_op_facts){.arguments[MF_ARGUMENT_WRITTEN] = 1 << 3 | 1 << 4});
    assert_same_facts(op("aten.repeat_interleave.Tensor"),
                      (mf_op_facts){.arguments[MF_ARGUMENT_STATES_SIZE] = 1 << 1});
    assert_same_facts(op("aten.dot.default"), (mf_op_facts){0});
    assert_same_facts(op("aten._native_batch_norm_legit_functional.default"), (mf_op_facts){0});
}

static void a_bad_fact_is_refused(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"jagged,jaged", "'jaged' is not a fact about an op."},
        {"writes", "'writes' is not a fact about an op."},
        {"jagged=self", "'jagged' is not a fact about an argument."},
        {"writes=self,writes=other", "The schema has no argument 'other'."},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        mf_op_facts facts;
        mf_error error;
        assert_false(mf_op_facts_parse(mf_arena_strdup(test_arena(), rows[i][0]),
                                       &op("aten.relu.default")->schema, &facts, &error));
        assert_string_equal(error.message, rows[i][1]);
    }
}

// A row would also gain a fact here if it lacked one that its base name has in another row.
static void declaring_an_op_again_keeps_its_facts(void **state) {
    (void)state;
    mf_catalogue *catalogue = mf_catalogue_new();
    for (int i = 0; i < catalogue->count; i++) {
        mf_op_facts before = catalogue->items[i]->facts;
        assert_same_facts(declare(catalogue, catalogue->items[i]->schema.text), before);
    }
    mf_catalogue_free(catalogue);
}

static void a_declared_op_takes_facts_by_name(void **state) {
    (void)state;
    static const struct {
        const char *schema;
        mf_op_facts facts;
    } rows[] = {
        {"aten::empty_like.new(Tensor self) -> Tensor", {MF_FACT_ARBITRARY_CONTENTS}},
        {"prims::empty(SymInt[] shape) -> Tensor", {MF_FACT_ARBITRARY_CONTENTS}},
        {"aten::new_norm(Tensor input, Tensor? running_var) -> Tensor",
         {.arguments[MF_ARGUMENT_WRITTEN] = 1 << 1}},
        {"aten::repeat_interleave.Tensor(Tensor repeats, int n, SymInt? output_size) -> Tensor",
         {.arguments[MF_ARGUMENT_STATES_SIZE] = 1 << 2}},
        {"my::empty(Tensor running_var, int output_size) -> Tensor"},
    };
    mf_catalogue *catalogue = mf_catalogue_new();
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_same_facts(declare(catalogue, rows[i].schema), rows[i].facts);
    mf_catalogue_free(catalogue);
}

static void facts_suit_their_ops(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    bool some_sort_is_stable = false;
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *each = catalogue->items[i];
        uint32_t facts = each->facts.flags;
        if (facts & (MF_FACT_JAGGED | MF_FACT_SPARSE) && !*each->family)
            fail_msg("%s is modelled on jagged or sparse tensors, but has no family", each->name);
        if (facts & MF_FACT_DETERMINISTIC && !(each->tags & MF_TAG_RANDOM))
            fail_msg("%s has no random tag to make an exception to", each->name);
        if (facts & MF_FACT_ARBITRARY_ORDER && mf_schema_find(&each->schema, "sorted") < 0)
            fail_msg("%s has no argument `sorted`", each->name);
        if (facts & MF_FACT_ARBITRARY_TIES) {
            assert_int_equal(each->schema.return_count, 2);
            some_sort_is_stable |= mf_schema_find(&each->schema, "stable") >= 0;
        }
    }
    assert_true(some_sort_is_stable);
}

static void stems(void **state) {
    (void)state;
    // The name, the group stem and the donor stem.
    static const char *const rows[][3] = {
        {"aten::_foreach_add_", "add", "add"},
        {"aten::max_pool2d_with_indices_backward", "max_pool", "max_pool2d"},
        {"aten::_log_softmax_backward_data", "log_softmax_backward_data", "log_softmax"},
        {"aten::_native_batch_norm_legit_functional", "batch_norm_legit_functional",
         "batch_norm_legit"},
        {"aten::__and__", "_and__", "and__"},
        {"prims::special_new_copy", "new", "new"},
        {"my::_native_blur2d_backward", "my._native_blur", "blur2d"},
    };
    mf_catalogue *catalogue = mf_catalogue_new();
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const mf_op *declared =
            declare(catalogue, mf_arena_printf(test_arena(), "%s.new() -> ()", rows[i][0]));
        assert_string_equal(declared->stems.group, rows[i][1]);
        assert_string_equal(declared->stems.donor, rows[i][2]);
    }
    mf_catalogue_free(catalogue);
}

// Whether the op's name has the affix, and the stems that are to lose it lack it.
static bool loses_affix(const mf_op *each, const mf_affix *affix) {
    return strstr(each->base, affix->text) &&
           !(affix->stems & MF_GROUP_STEM && strstr(each->stems.group, affix->text)) &&
           !(affix->stems & MF_DONOR_STEM && strstr(each->stems.donor, affix->text));
}

static void some_op_loses_each_affix(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    for (int a = 0; a < mf_affix_count; a++) {
        int i = 0;
        while (i < catalogue->count && !loses_affix(catalogue->items[i], &mf_affixes[a]))
            i++;
        if (i == catalogue->count)
            fail_msg("no op loses the affix %s", mf_affixes[a].text);
    }
}

// The first overload with this base name that the built-in sides model.
static const mf_op *modelled_op(const char *base) {
    const mf_catalogue *catalogue = test_catalogue();
    for (int i = 0; i < catalogue->count; i++) {
        if (*catalogue->items[i]->family && strcmp(catalogue->items[i]->base, base) == 0)
            return catalogue->items[i];
    }
    fail_msg("no op of a family is called %s", base);
    return NULL;
}

static void tables_of_rules_name_modelled_ops(void **state) {
    (void)state;
    assert_non_null(mf_factor_rule_base(0));
    for (int i = 0; mf_factor_rule_base(i); i++)
        assert_string_equal(modelled_op(mf_factor_rule_base(i))->family, "lapack");
    for (int i = 0; i < mf_promotion_rule_count; i++) {
        const mf_promotion_rule *rule = &mf_promotion_rules[i];
        for (char *bases = mf_arena_strdup(test_arena(), rule->bases); bases;)
            assert_ptr_equal(mf_promotion_rule_of(modelled_op(strsep(&bases, " "))), rule);
    }
}

static void patterns(void **state) {
    (void)state;
    static const char *const selecting[] = {
        "aten.add.Tensor",  "aten.add", "add", "add.Tensor",  "aten::add",    "aten::add.Tensor",
        "torch.ops.aten.*", "ad*",      "*",   "pointwise:*", "pointwise:add"};
    static const char *const others[] = {"ad", "add_", "aten.add.out", "view:*", "my::*", ""};
    for (int i = 0; i < MF_COUNT(selecting); i++)
        assert_true(mf_op_matches(op("aten.add.Tensor"), selecting[i]));
    for (int i = 0; i < MF_COUNT(others); i++)
        assert_false(mf_op_matches(op("aten.add.Tensor"), others[i]));
    assert_false(mf_op_matches(op("operator.add.default"), "add"));
}

static void suggestions(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"aten.add.Tensr", "aten.add.Tensor"},
        {"aten.rleu.default", "aten.relu.default"},
        {"nonzro", "aten.nonzero.default"},
        {"aten::divv", "aten.div.Tensor"},
        {"torch.ops.aten.bmm.defualt", "aten.bmm.default"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_string_equal(mf_catalogue_suggest(test_catalogue(), rows[i][0]), rows[i][1]);
    assert_null(mf_catalogue_suggest(test_catalogue(), "nothing_like_any_op"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_loads),
        cmocka_unit_test(forms_and_bases),
        cmocka_unit_test(declaring),
        cmocka_unit_test(patterns),
        cmocka_unit_test(suggestions),
        cmocka_unit_test(facts_come_from_the_table),
        cmocka_unit_test(a_bad_fact_is_refused),
        cmocka_unit_test(declaring_an_op_again_keeps_its_facts),
        cmocka_unit_test(a_declared_op_takes_facts_by_name),
        cmocka_unit_test(facts_suit_their_ops),
        cmocka_unit_test(stems),
        cmocka_unit_test(some_op_loses_each_affix),
        cmocka_unit_test(tables_of_rules_name_modelled_ops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
