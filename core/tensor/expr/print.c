// Prints sizes and conditions as Python expressions.
#include <stdlib.h>

#include "core/tensor/expr/expr.h"

static bool is_division(const mf_atom *atom) {
    return atom->symbol < 0 && (atom->operation == MF_FLOOR_DIV || atom->operation == MF_MOD);
}

static void print_operand(mf_text *text, mf_size size) {
    const mf_atom *atom = mf_size_atom(size);
    bool bare = atom ? !is_division(atom) : !size.expr && size.value >= 0;
    mf_text_add(text, bare ? "" : "(");
    mf_size_print(text, size);
    mf_text_add(text, bare ? "" : ")");
}

static void print_atom(mf_text *text, const mf_shape_env *env, const mf_atom *atom, bool alone) {
    if (atom->symbol >= 0) {
        mf_text_add(text, env->symbols[atom->symbol].name);
    } else if (is_division(atom)) {
        mf_text_add(text, alone ? "" : "(");
        print_operand(text, atom->left);
        mf_text_add(text, atom->operation == MF_MOD ? "%" : "//");
        print_operand(text, atom->right);
        mf_text_add(text, alone ? "" : ")");
    } else {
        mf_text_add(text, atom->operation == MF_MIN ? "min(" : "max(");
        mf_size_print(text, atom->left);
        mf_text_add(text, ", ");
        mf_size_print(text, atom->right);
        mf_text_add_char(text, ')');
    }
}

static void print_term(mf_text *text, const mf_shape_env *env, const mf_term *term, bool first) {
    bool negative = term->coefficient < 0;
    mf_text_add(text, first ? (negative ? "-" : "") : (negative ? " - " : " + "));
    bool has_number = term->degree == 0 || llabs(term->coefficient) != 1;
    if (has_number)
        mf_text_add_int(text, llabs(term->coefficient));
    bool alone = term->degree == 1 && !has_number && !(first && negative);
    for (int i = 0, power; i < term->degree; i += power) {
        for (power = 1; i + power < term->degree && term->atoms[i + power] == term->atoms[i];)
            power++;
        mf_text_add(text, i > 0 || has_number ? "*" : "");
        print_atom(text, env, &env->state->atoms[term->atoms[i]], alone);
        if (power > 1)
            mf_text_printf(text, "**%d", power);
    }
}

void mf_size_print(mf_text *text, mf_size size) {
    const mf_expr *expr = size.expr;
    if (!expr) {
        mf_text_add_int(text, size.value);
    } else if (mf_size_is_invalid(size)) {
        mf_text_add(text, "invalid");
    } else {
        int printed = 0; // added terms first: "3 - s0", not "-s0 + 3"
        for (int negative = 0; negative < 2; negative++)
            for (int i = 0; i < expr->count; i++)
                if ((expr->terms[i].coefficient < 0) == negative)
                    print_term(text, expr->env, &expr->terms[i], printed++ == 0);
    }
}

void mf_condition_print(mf_text *text, mf_condition condition) {
    static const char *const signs[][2] = {[MF_EQ] = {" == ", " == "},
                                           [MF_NE] = {" != ", " != "},
                                           [MF_LT] = {" < ", " > "},
                                           [MF_LE] = {" <= ", " >= "}};
    bool turned = mf_size_is_int(condition.left) && !mf_size_is_int(condition.right);
    mf_size_print(text, turned ? condition.right : condition.left);
    mf_text_add(text, signs[condition.relation][turned]);
    mf_size_print(text, turned ? condition.left : condition.right);
}

const char *mf_size_string(mf_arena *arena, mf_size size) {
    mf_text text = {.arena = arena};
    mf_size_print(&text, size);
    return text.data;
}

const char *mf_condition_string(mf_arena *arena, mf_condition condition) {
    mf_text text = {.arena = arena};
    mf_condition_print(&text, condition);
    return text.data;
}
