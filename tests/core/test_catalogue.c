// The op catalogue: the built-in list, declared ops, patterns and suggestions.
#include "tests/support/test.h"

#include <stdio.h>

static const mf_op *op(const char *name) {
    const mf_op *found = mf_catalogue_find(test_catalogue(), name);
    if (!found)
        fail_msg("%s is missing", name);
    return found;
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
        cmocka_unit_test(every_row_loads), cmocka_unit_test(forms_and_bases),
        cmocka_unit_test(declaring),       cmocka_unit_test(patterns),
        cmocka_unit_test(suggestions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
