// Finding graphs among other text: logs, bug reports, scripts and case files.
#include "tests/core/graph_text.h"

#include "core/base/rng.h"

#define DEF "def forward(self, x: \"f32[2, 3]\"):\n"
#define T "    t: \"f32[3, 2]\" = torch.ops.aten.t.default(x);  x = None\n"
#define GRAPH DEF T "    return (t,)\n"
#define AS_CASE "x: f32[2, 3]\nt: f32[3, 2] = aten.t.default(x)\n"
#define DYNAMO                                                                                     \
    "def forward(self, L_x_: \"f32[2]\"):\n    l_x_ = L_x_\n"                                      \
    "    sin: \"f32[2]\" = l_x_.sin();  l_x_ = None\n    return (sin,)\n"
#define NODES                                                                                      \
    "graph():\n    %x : [#users=1] = placeholder[target=x]\n"                                      \
    "    %t : [#users=1] = call_function[target=torch.ops.aten.t.default](args = (%x,), "          \
    "kwargs = {})\n    return t\n"
#define CODE "def forward(self, x):\n    t = torch.ops.aten.t.default(x);  x = None\n    return t\n"

static void text_around_a_graph_is_skipped(void **state) {
    (void)state;
    static const char *const texts[] = {
        "It fails:\n```python\n" GRAPH "```\nThanks!\n",
        "x = torch.randn(2, 3)\n" GRAPH,
        "> " DEF "> " T ">\n> Any idea?\n",
        "[rank0]:" DEF "[rank0]:" T,
        "\033[2K\033[32mINFO\033[0m " DEF "\033[2K\033[32mINFO\033[0m " T,
        "  9 " DEF " 10 " T,
        DEF "model.py:3: UserWarning: no\n  warnings.warn(text)\nloss = 0.25\n" T,
        "V def f(x): return x\nV def forward(self, input: Tensor) -> Tensor:\n" GRAPH,
        ("def forward(\nEpoch 3 (of 4\n    self,\n    x: \"f32[2, 3]\",  # (it's\n):\n" T),
    };
    for (int i = 0; i < MF_COUNT(texts); i++) {
        const mf_case *c = test_case(texts[i]);
        assert_prints(c, AS_CASE);
        assert_true(c->is_graph);
    }
    assert_int_equal(graph("trace.fx", "")->calls[1].line, 9);
    assert_int_equal(graph("log-2.0.fx", "")->call_count, 2);
    assert_int_equal(read_text(graph_file("two-ranks.fx")).cases.items[1]->inputs[0].sizes[0], 4);
}

static void only_printed_cases_are_graphs(void **state) {
    (void)state;
    reading r = read_text("case a\n" AS_CASE "case b\n===== Forward graph 0 =====\n" GRAPH
                          "case c\nx: f32[2]\ny: \"f32[2]\" = torch.ops.aten.neg.default(x)\n"
                          "# " DEF "# " T);
    assert_int_equal(r.cases.count, 3);
    assert_string_equal(r.cases.items[1]->name, "b");
    for (int i = 0; i < 3; i++)
        assert_int_equal(r.cases.items[i]->is_graph, i == 1);
    assert_has_line(test_case(GRAPH "y = my.op(t)\nrerun x: f32[4, 3]"), "y = my.op.default(t)");
}

static void inputs_may_be_declared_above_a_graph(void **state) {
    (void)state;
    static const char *const texts[] = {"x: f32[2, 3]\n" NODES, "x: f32[2, 3]\n" CODE,
                                        "Here it is.\nx: f32[2, 3]\nGraphModule()\n" CODE};
    for (int i = 0; i < MF_COUNT(texts); i++) {
        assert_prints(test_case(texts[i]), "x: f32[2, 3]\nt = aten.t.default(x)\n");
        assert_true(test_case(texts[i])->is_graph);
    }
    reading r = read_text("x: f32[2, 3]\n" CODE "x: f32[4, 5]\n" NODES);
    assert_int_equal(r.cases.count, 2);
    assert_int_equal(r.cases.items[1]->inputs[0].sizes[0], 4);
}

static void parameters_may_be_given_contents_and_storages(void **state) {
    (void)state;
    assert_prints(test_case("def forward(self, i: \"i64[2]\" = [0, 1], v: \"i64[1]+1\" @i):"),
                  "i: i64[2] = [0, 1]\nv: i64[1]+1 @i\n");
    reading r = read_text("def forward(self, x: \"f32[2, 3]\", i: \"i64[2]\" = [0]):\n" T);
    assert_true(r.ok);
    assert_contains(r.messages,
                    "f:1: `i` cannot be an input: expected one number for each element");
}

static void nodes_have_no_quotes(void **state) {
    (void)state;
    const mf_case *c = graph("nodes.fx", "");
    assert_contains(printed_case(c), "'Runtime assertion failed for expression u0 >= 4 on node");
    assert_has_line(
        c, "ones = aten.ones.default([item], device=device(type='cpu'), pin_memory=False)");
    assert_prints(
        test_case("graph():\n    %w : Tensor \"f32[2]cuda:0\"[num_users=1] = get_attr[target=a.w]\n"
                  "    %y : [num_users=1] = call_function[target=torch.ops.my.op.default](args = "
                  "([%w,\u00a0None], ((1,), -inf), ij,jk->ik, , 1e-05), kwargs = {mode: floor, d: "
                  "cuda:0})\n"
                  "    %z : [num_users=1] = call_function[target=operator.getitem](args = (%y, 1), "
                  "kwargs = {})\n"),
        "w: f32[2]cuda:0\ny = my.op.default([w, None], [[1], -inf], 'ij,jk->ik', '', 1e-05, "
        "mode='floor', d=device(type='cuda', index=0))\n_ = y[1]\n");
}

static void a_line_with_an_unknown_operand_is_an_input(void **state) {
    (void)state;
    const mf_case *c = test_case(
        "I 12:00:01 s = torch.ops.aten.split.Tensor(lost, 2);  lost = None\n"
        "I 12:00:02 a: \"f32[2, s0]\" = s[0];  s = None\n"
        "I 12:00:02 n: \"Sym(s0)\" = torch.ops.aten.sym_size.int(gone, 1)\n"
        "I 12:00:03 v: \"f32[s0, 2]\" = torch.ops.aten.view.default(a, [n, 2]);  a = n = None\n");
    assert_true(c->is_graph);
    assert_prints(c, "a: f32[2, 4]\nn = aten.sym_size.int(a, 1)\n"
                     "v: f32[4, 2] = aten.view.default(a, [n, 2])\n");
}

static void scripts_make_their_inputs(void **state) {
    (void)state;
#define REPRO "class Repro(torch.nn.Module):\n    def __init__(self):\n        super().__init__()\n"
#define FORWARD                                                                                    \
    "    def forward(self, n, a, b):\n        y = torch.ops.my.op.default(n, a, b)\n"              \
    "        return [y]\n"
    static const char *const rows[][2] = {
        {REPRO FORWARD "args = [((), (), torch.int64, 'cpu'), ((2, 3), (1, 2), torch.float16, "
                       "'cuda', True), ((4,), (1,), torch.bool, 'cpu')]\nargs = [rand_strided(sh, "
                       "st, dt, dev) for (sh, st, dt, dev) in args]\n",
         "n: i64[]\na: f16[2, 3][1, 2]cuda\nb: b8[4]\ny = my.op.default(n, a, b)\n"},
        {"inps = [(torch.Size([]), torch.int64, 'cpu'), (torch.Size([2]), torch.float32, 'cpu')]\n"
         "inps = [torch.zeros(())] + [torch.ones(shape) for shape in inps]\n"
         "def forward(self, n, a):\n    y = torch.ops.my.op.default(n, a)\n",
         "n: i64[]\na: f32[2]\ny = my.op.default(n, a)\n"},
        {REPRO FORWARD "args = []\nargs.append(5)  # s0\nargs.append(rand_strided((5,), (2,), "
                       "torch.float32, 'cpu'))\nargs.append(-1)\n",
         "a: f32[5][2]\ny = my.op.default(5, a, -1)\n"},
        {REPRO FORWARD
         "def load_args(reader):\n    reader.symint(7)  # n\n"
         "    buf0 = reader.storage('0f', 8*s0, device=device(type='cuda', index=1))\n"
         "    reader.tensor(buf0, (s0, 2), requires_grad=True, is_leaf=True)  # a\n"
         "    reader.tensor(buf0, (s0,), (2,), dtype=torch.int32, storage_offset=1)\n",
         "a: f32[7, 2]cuda:1\nb: i32[7][2]+1 cuda:1 @a\ny = my.op.default(7, a, b)\n"},
        {REPRO "        self.register_buffer('c', tensor([[1, 2],\n        [3, 4]]).cuda())\n"
               "        self.register_buffer('i', torch.randint(1, size=[9], dtype=torch.int8))\n"
               "        self.w = torch.nn.Parameter(torch.randn([5], dtype=torch.float64))\n"
               "    def forward(self, g):\n        c = self.c\n        v = self.w\n"
               "        y = torch.ops.my.op.default(c, v, g)\n"
               "def load_args(reader):\n    reader.const('g')\n",
         "c: i64[2, 2]cuda:0 = [1, 2, 3, 4]\ni: i8[9]\nw: f64[5]\ny = my.op.default(c, w, None)\n"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_prints(test_case(rows[i][0]), rows[i][1]);
    const mf_case *c = graph("script-buffers.fx", "");
    assert_has_line(c, "_tensor_constant0: f32[4] = [1.0, 2.0, 3.0, 4.0]");
    assert_has_line(c, "primals_3 = aten.sym_size.int(primals_4, 0)");
    assert_contains(printed_case(c), ", 2.0)\n"); // the graph's `primals_3 / 2`
}

static void a_graph_that_cannot_be_used_is_named(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {DYNAMO, "this is Dynamo's graph"},
        {"def forward(self, x):\n    add = x + 1;  x = None\n    y = add.relu();  add = None\n",
         "this graph has Python such as `add.relu`"},
        {NODES, "this graph is in the form of `print(gm.graph)`, which has no shapes; declare `x`"},
        {CODE, "this graph is in the form of `gm.code`"},
        {T, "these lines of a graph have no call"},
        {"def forward(self, x: \"f32[odd(s0)]\"):\n" T, "cannot work out a size for `odd(s0)`"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        reading alone = read_text(rows[i][0]);
        assert_false(alone.ok);
        assert_contains(alone.messages, mf_arena_printf(test_arena(), "f:1:1: %s", rows[i][1]));
        reading among = read_text(mf_arena_printf(test_arena(), GRAPH "%s" GRAPH, rows[i][0]));
        assert_int_equal(among.cases.count, 2);
        assert_contains(among.messages,
                        mf_arena_printf(test_arena(), "f:4: skipped: %s", rows[i][1]));
    }
}

static void other_files_are_errors(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"I0102 03:04:05 7 torch/_dynamo/utils.py:1] done\n", "a log of PyTorch that has no graph"},
        {"opcode  name\ncall_function  t  aten.t.default\n", "`print_tabular()`"},
        {"Dear all,\n", "neither a case nor a graph"},
        {"case a\nx: f32[2]\ny = aten.rleu(x)\ncase b\n" GRAPH, "f:3:5: unknown op"},
        {"x: f32[2]\ny aten.neg(x)\ncase b\n" GRAPH, "f:2:3: expected `:` or `=`"},
        {"TRACED GRAPH\n" GRAPH "case b\nx: f32[2]\ny = aten.neg(xx)", "f:7:14: `xx` is not"},
        {"> x: f23[2]\n> def forward(self, x):\n> " T, "f:1:6: unknown dtype"},
        {GRAPH "case empty\n", "f:4:1: this case has no inputs"},
        {"format 2\nbanner\n" GRAPH, "f:1:1: this file is in format 2"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        reading r = read_text(rows[i][0]);
        assert_false(r.ok);
        assert_contains(r.messages, rows[i][1]);
    }
}

// In a prefix, R stands for the rank, N for the number of the line, T for the time, and H for
// a hash that differs on every line.
static const char *const prefix_words[] = {
    "[rankR]:",
    "R:",
    "worker-R |",
    "(pid=4R)",
    "node00R", // one of these tells ranks apart
    ">",
    "N",
    "#7 N.25",
    "\033[1mN\033[0m",
    "2026-01-02T03:T.N0Z",
    "I0102 03:T.N",
    "[2026-01-02 03:T,N]",
    "torch/fx/graph.py:41]",
    "[0/1]",
    "[__aot_graphs]",
    "stderr F",
    "INFO:root:",
    "level=info",
    "H",
    "\t",
};
enum { RANK_WORDS = 5, MOST_RANKS = 3 };

static const char *const noise[] = {
    "",
    "Traceback (most recent call last):",
    "  File \"train.py\", line 3, in forward",
    "  warnings.warn(",
    "loss = 0.25",
    " 50%|#####     | 5/10 [00:01<00:01, it's 4 it/s",
    "{\"step\": 1, \"loss\": [",
    "Epoch: 3",
    "class of error (unknown)",
    "W0102 03:04:05.678 91 torch/x.py:1] [0/0] [__trace_source]     def forward(self, x):",
    "W0102 03:04:05.678 91 torch/x.py:1] [0/0] [__trace_source]         y = self.layer(x)",
};

static const char *random_prefix(mf_rng *rng, bool has_rank) {
    mf_text prefix = {0};
    int count = mf_rng_below(rng, 5) + has_rank;
    int rank_word = has_rank ? mf_rng_below(rng, count) : -1;
    for (int i = 0; i < count; i++)
        mf_text_printf(
            &prefix, "%s ",
            prefix_words[mf_rng_below(rng, i == rank_word ? RANK_WORDS : MF_COUNT(prefix_words))]);
    return kept(&prefix);
}

static void add_prefix(mf_text *log, const char *prefix, int rank, int line) {
    for (const char *c = prefix; *c; c++) {
        bool is_in_word = c[1] >= 'A' && c[1] <= 'Z';
        if (*c == 'R' || (*c == 'N' && !is_in_word))
            mf_text_add_int(log, *c == 'R' ? rank : line);
        else if (*c == 'T' && c[-1] == ':')
            mf_text_printf(log, "%02d:%02d", line / 60 % 60, line % 60);
        else if (*c == 'H')
            mf_text_printf(log, "%08x", (unsigned)mf_hash_mix(0, (uint64_t)line));
        else
            mf_text_add_char(log, *c);
    }
}

typedef struct {
    const char *graph, *next;
    int lines[2048], line_count; // for each line of the graph, its line in the log
} writer;

static const char *interleave(mf_rng *rng, writer *writers, int count) {
    const char *prefix = random_prefix(rng, count > 1);
    mf_text log = {0};
    for (int line = 1, busy = count; busy > 0;) {
        writer *w = &writers[mf_rng_below(rng, count)];
        if (mf_rng_percent(rng, 15)) {
            mf_text_printf(&log, "%s\n", MF_RNG_PICK(rng, noise));
            line++;
        } else if (*w->next) {
            size_t length = strcspn(w->next, "\n") + 1;
            assert_true(++w->line_count < MF_COUNT(w->lines));
            w->lines[w->line_count] = line;
            add_prefix(&log, prefix, (int)(w - writers), line++);
            mf_text_add_bytes(&log, w->next, length);
            w->next += length;
            busy -= !*w->next;
        }
    }
    return kept(&log);
}

static void assert_found(const writer *w, const reading *found, const char *log) {
    const mf_case *wanted = test_case(w->graph);
    for (int i = 0; i < found->cases.count; i++) {
        const mf_case *c = found->cases.items[i];
        bool is_same = mf_case_equal(c, wanted);
        for (int j = 0; is_same && j < c->call_count; j++)
            is_same = c->calls[j].line == w->lines[wanted->calls[j].line];
        if (is_same)
            return;
    }
    fail_msg("a graph is lost in\n%.900s", log);
}

// Returns the first graph of a file in corpus/graphs/, without its `case` line.
static const char *corpus_graph(const char *name) {
    const char *start =
        strstr(source_file(mf_join_path(test_arena(), "corpus/graphs", name)), "\nclass ") + 1;
    return mf_arena_strndup(test_arena(), start, (size_t)(strstr(start, "\ncase ") + 1 - start));
}

static void prefixes_noise_and_other_ranks_change_nothing(void **state) {
    (void)state;
    const char *graphs[] = {corpus_graph("gated-mlp.fx.py"), corpus_graph("convnet-dynamic.fx.py"),
                            graph_file("cond.fx"),           graph_file("exported.fx"),
                            graph_file("gated.fx"),          graph_file("script-cond.fx"),
                            graph_file("script-buffers.fx"), graph_file("nodes.fx")};
    enum { WITH_DECLARATIONS = 3 }; // the last ones; nothing says which rank a declaration is for
    for (uint64_t seed = 0; seed < 400; seed++) {
        mf_rng rng = mf_rng_seeded(seed, 0);
        static writer writers[MOST_RANKS];
        int count = 1 + mf_rng_below(&rng, MOST_RANKS);
        for (int i = 0; i < count; i++) {
            int choices = MF_COUNT(graphs) - (count > 1 ? WITH_DECLARATIONS : 0);
            writers[i].graph = writers[i].next = graphs[mf_rng_below(&rng, choices)];
            writers[i].line_count = 0;
        }
        const char *log = interleave(&rng, writers, count);
        reading found = read_text(log);
        if (found.cases.count != count)
            fail_msg("seed %d: %d cases of %d: %s\n%.900s", (int)seed, found.cases.count, count,
                     found.messages, log);
        for (int i = 0; i < count; i++)
            assert_found(&writers[i], &found, log);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_around_a_graph_is_skipped),
        cmocka_unit_test(only_printed_cases_are_graphs),
        cmocka_unit_test(inputs_may_be_declared_above_a_graph),
        cmocka_unit_test(parameters_may_be_given_contents_and_storages),
        cmocka_unit_test(nodes_have_no_quotes),
        cmocka_unit_test(a_line_with_an_unknown_operand_is_an_input),
        cmocka_unit_test(scripts_make_their_inputs),
        cmocka_unit_test(a_graph_that_cannot_be_used_is_named),
        cmocka_unit_test(other_files_are_errors),
        cmocka_unit_test(prefixes_noise_and_other_ranks_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
