// Schemas: what the parser reads from them, and which values fit their types.
#include "tests/support/test.h"

static mf_schema schema_of(const char *text) {
    mf_schema schema;
    mf_error error;
    if (!mf_schema_parse(test_arena(), text, &schema, &error))
        fail_msg("%s", error.message);
    return schema;
}

static mf_parameter argument_of(const char *text) {
    return schema_of(mf_arena_printf(test_arena(), "a::b(%s) -> ()", text)).arguments[0];
}

static const char *printed(const mf_value *value) {
    static mf_text text;
    mf_text_clear(&text);
    mf_value_print(&text, NULL, value);
    return text.data;
}

static void names_and_markers(void **state) {
    (void)state;
    mf_schema s = schema_of("aten::max.dim_max(Tensor self, int dim, bool keepdim=False, *, "
                            "Tensor(a!) max, Tensor(b!) at) -> (Tensor(a!) values, Tensor(b!))");
    assert_string_equal(s.space, "aten");
    assert_string_equal(s.name, "max");
    assert_string_equal(s.overload, "dim_max");
    assert_int_equal(s.argument_count, 5);
    assert_int_equal(s.return_count, 2);
    assert_int_equal(mf_schema_find(&s, "keepdim"), 2);
    assert_int_equal(mf_schema_find(&s, "values"), -1);
    assert_false(s.arguments[2].is_keyword_only);
    assert_true(s.arguments[3].is_out && s.arguments[3].is_written);
    assert_int_equal(s.arguments[0].alias_sets, 0);
    assert_int_equal(s.arguments[4].alias_sets, s.returns[1].alias_sets);
    assert_int_equal(s.arguments[3].alias_sets & s.returns[1].alias_sets, 0);
    assert_string_equal(s.returns[0].name, "values");
    assert_string_equal(s.returns[1].name, "");
    assert_string_equal(schema_of("my::op() -> Tensor").overload, "default");
    assert_true(schema_of("my::op(str self, ...) -> ...").is_variadic);
}

static void alias_annotations(void **state) {
    (void)state;
    mf_schema split = schema_of("a::split(Tensor(a -> *) self) -> Tensor(a)[]");
    assert_int_equal(split.arguments[0].alias_sets, 1);
    assert_int_equal(split.returns[0].alias_sets, 1);
    assert_false(split.arguments[0].is_written);
    mf_schema either = schema_of("a::b(Tensor(a) x, Tensor(b) y) -> Tensor(a|b)");
    assert_int_equal(either.returns[0].alias_sets, 3);
    mf_schema bare = schema_of("a::b(Tensor! x, Tensor!? y, Tensor($0! -> ) z) -> ()");
    for (int i = 0; i < 3; i++) {
        assert_true(bare.arguments[i].is_written && !bare.arguments[i].is_out);
        assert_int_equal(bare.arguments[i].alias_sets, 1U << i);
    }
}

static void types(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"SymInt[2]? x", "SymInt[2]?"},
        {"Tensor?[] x", "Tensor?[]"},
        {"Tensor(a0!)[] x", "Tensor[]"},
        {"DeviceIndex x", "int"},
        {"int[][] x", "object[]"},
        {"Dict(str, Tensor) x", "object"},
        {"(int, (int, int))? x", "object?"},
        {"__torch__.torch.classes.my.Thing x", "object"},
        {"\n  ScalarType ?\tx,", "ScalarType?"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        mf_text text = {0};
        mf_parameter parameter = argument_of(rows[i][0]);
        mf_type_print(&text, &parameter.type);
        assert_string_equal(text.data, rows[i][1]);
        mf_text_free(&text);
    }
}

static void defaults_are_coerced(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"int[2] x=1", "[1, 1]"},
        {"int[1] x=[-2,-1]", "[-2, -1]"},
        {"float x=1", "1.0"},
        {"Scalar x=1.", "1.0"},
        {"float x=1.0000000000000001e-05", "1e-05"},
        {"float x=-inf", "-inf"},
        {"ScalarType? x=4", "torch.int64"},
        {"ScalarType x=long", "torch.int64"},
        {"MemoryFormat x=0", "torch.contiguous_format"},
        {"int x=Mean", "1"},
        {"Device x=\"cuda:1\"", "device(type='cuda', index=1)"},
        {"str x=\"a, \\\"b)\\n\"", "'a, \"b)\\x0a'"},
        {"Tensor? x=None", "None"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        mf_parameter parameter = argument_of(rows[i][0]);
        assert_string_equal(printed(&parameter.default_value), rows[i][1]);
    }
    assert_int_equal(argument_of("int x").default_value.kind, MF_VALUE_OMITTED);
}

static void mistakes_name_their_column(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"op(int x) -> ()", "a namespace and `::` at column 3"},
        {"a::b(Tensor) -> ()", "the argument's name at column 12"},
        {"a::b(int x", "`,` or `)` at column 11"},
        {"a::b(int x)", "`->` at column 12"},
        {"a::b(int x=what) -> ()", "a default value at column 12"},
        {"a::b(str x=\"open) -> ()", "a closing quote"},
        {"a::b(int[99999999999] x) -> ()", "at most 1024"},
        {"a::b() -> int x y", "nothing more"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        mf_schema schema;
        mf_error error;
        assert_false(mf_schema_parse(test_arena(), rows[i][0], &schema, &error));
        if (!strstr(error.message, rows[i][1]))
            fail_msg("%s", error.message);
    }
}

static void coercion(void **state) {
    (void)state;
    // A type, a value, and what it becomes; NULL if it does not fit.
    static const char *const rows[][3] = {
        {"Tensor", "2", "2"},         {"Tensor", "None", NULL},
        {"Tensor", "'a'", NULL},      {"Tensor?[]", "[None]", "[None]"},
        {"Tensor[]", "[None]", NULL}, {"int", "True", "1"},
        {"int", "1.0", NULL},         {"int[]", "3", NULL},
        {"int[3]", "3", "[3, 3, 3]"}, {"int[]?", "None", "None"},
        {"float", "1j", NULL},        {"float[]", "[0.5, 2]", "[0.5, 2.0]"},
        {"bool", "2", "True"},        {"complex", "2", "(2+0j)"},
        {"Scalar", "True", "True"},   {"ScalarType", "15", "torch.bfloat16"},
        {"ScalarType", "12", NULL},   {"Layout", "torch.float32", NULL},
        {"Device", "'disk'", NULL},   {"Generator?", "None", "None"},
        {"Generator?", "1", NULL},    {"Storage", "0", NULL},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        mf_arena *arena = test_arena();
        mf_type type = argument_of(mf_arena_printf(arena, "%s x", rows[i][0])).type;
        const mf_value *given =
            test_case(mf_arena_printf(arena, "my.op(%s)", rows[i][1]))->calls[0].args;
        mf_value value = *given;
        assert_int_equal(mf_value_coerce(arena, &type, &value), rows[i][2] != NULL);
        if (!rows[i][2])
            continue;
        assert_string_equal(printed(&value), rows[i][2]);
        assert_string_equal(printed(given), rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_markers),
        cmocka_unit_test(alias_annotations),
        cmocka_unit_test(types),
        cmocka_unit_test(defaults_are_coerced),
        cmocka_unit_test(mistakes_name_their_column),
        cmocka_unit_test(coercion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
