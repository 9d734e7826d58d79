// The worker client, against a server that is written here from
// docs/contributing/worker-protocol.md. Each of its calls returns a new f32[2], but `abs` crashes.
#include "tests/support/test.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/process.h"
#include "harness/backend/worker/remote.h"

enum { CASE_INDEX, CALL, WAIT_STATUS, FIELD_COUNT };

static json_t *answer_case(const json_t *c, volatile int32_t *page) {
    const json_t *calls = json_object_get(c, "calls");
    json_t *steps = json_array();
    for (size_t i = 0; i < json_array_size(calls); i++) {
        page[CALL] = (int32_t)i;
        if (strstr(json_string_value(json_array_get(json_array_get(calls, i), 0)), "abs"))
            abort();
        json_array_append_new(steps, json_pack("{s[[ii[sssii[i][i]n]]]}", "outputs", -1, -1,
                                               "tensor", "f32", "cpu", 2 + (int)i, 0, 2, 1));
    }
    return json_pack("{so}", "steps", steps);
}

static void answer_requests(int channel, volatile int32_t *page) {
    for (json_t *request; (request = json_loadfd(channel, JSON_DISABLE_EOF_CHECK, NULL));) {
        const json_t *cases = json_object_get(request, "cases");
        json_t *reply = json_array();
        for (size_t i = 0; i < json_array_size(cases); i++) {
            page[CALL] = 0;
            page[CASE_INDEX] = (int32_t)i;
            json_array_append_new(reply, answer_case(json_array_get(cases, i), page));
        }
        dprintf(channel, "%s\n", json_dumps(reply, 0));
    }
}

// The first argument is the protocol to state. The location tells one server from another.
static void list_ops(const mf_remote_command *command, int channel, pid_t server) {
    dprintf(channel,
            "{\"protocol\":%s,\"version\":\"7.0\",\"location\":\"/opt/%d\",\"ops\":["
            "[\"aten::neg(Tensor self) -> Tensor\",[],true],"
            "[\"aten::abs(Tensor self) -> Tensor\",[],false]]}\n",
            command->arguments[0], (int)server);
}

static void run_child(const mf_remote_command *command, const char *role, const int *descriptors,
                      pid_t server) {
    volatile int32_t *page = mmap(NULL, FIELD_COUNT * sizeof *page, PROT_READ | PROT_WRITE,
                                  MAP_SHARED, descriptors[1], 0);
    pid_t child = mf_fork_child();
    if (child > 0) {
        page[WAIT_STATUS] = mf_reap(child);
        shutdown(descriptors[0], SHUT_RDWR);
    } else if (mf_starts_with(role, "catalogue ")) {
        list_ops(command, descriptors[0], server);
    } else if (strcmp(role, "toy-role") == 0 && getenv("TOY")) {
        answer_requests(descriptors[0], page);
    }
}

// Each child gets a parent of its own, which waits for it.
static void serve(const mf_remote_command *command, int control) {
    pid_t server = getpid();
    for (;;) {
        char role[64] = "";
        int descriptors[2];
        _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof descriptors)];
        struct msghdr message = {.msg_iov = &(struct iovec){role, sizeof role - 1},
                                 .msg_iovlen = 1,
                                 .msg_control = rights,
                                 .msg_controllen = sizeof rights};
        if (recvmsg(control, &message, 0) <= 0)
            return;
        memcpy(descriptors, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof descriptors);
        if (mf_fork_child() == 0) {
            close(control);
            run_child(command, role, descriptors, server);
            _exit(0);
        }
        close(descriptors[0]);
        close(descriptors[1]);
    }
}

static mf_remote_description toy(void) {
    static const mf_remote_variable environment[] = {{"TOY", "1"}, {NULL}};
    static const char *const arguments[] = {"2", "first"};
    return (mf_remote_description){
        .server = {"toy worker", "the toy", "toy", arguments, 2, environment, serve},
        .role = "toy-role"};
}

static mf_backend *open_toy(mf_remote_description description, mf_catalogue *catalogue) {
    mf_error error;
    mf_backend *backend = mf_remote_open("toy", &description, catalogue, &error);
    if (!backend)
        fail_msg("%s", error.message);
    return backend;
}

static void the_op_list_describes_the_backend(void **state) {
    (void)state;
    mf_backend *backend = open_toy(toy(), test_catalogue());
    assert_string_equal(backend->version, "7.0");
    assert_true(mf_starts_with(backend->location, "/opt/"));
    assert_true(backend->supports(backend, test_op("aten.neg.default")));
    assert_false(backend->supports(backend, test_op("aten.abs.default")));
    assert_false(backend->supports(backend, test_op("nested.jagged.default")));
    backend->close(backend);
}

static void a_crash_is_blamed_on_its_call(void **state) {
    (void)state;
    mf_backend *backend = open_toy(toy(), test_catalogue());
    const mf_case *sound = test_case("x: f32[2]\ny = aten.neg.default(x)\n");
    const mf_case *cases[] = {sound,
                              test_case("x: f32[2]\na = aten.neg.default(x)\n"
                                        "b = aten.abs.default(a)\nc = aten.neg.default(b)\n"),
                              sound};
    mf_answer answers[3];
    mf_error error;
    assert_true(backend->run(backend, cases, 3, &(mf_run_options){0}, answers, &error));
    assert_true(mf_answer_is_ok(&answers[0], sound) && mf_answer_is_ok(&answers[2], sound));
    assert_int_equal(answers[1].step_count, 2);
    assert_int_equal(answers[1].steps[0].outputs[0].sizes[0].value, 2);
    assert_int_equal(answers[1].steps[1].status, MF_CRASH);
    backend->close(backend);
}

static void another_protocol_is_refused(void **state) {
    (void)state;
    mf_remote_description newer = toy();
    newer.server.arguments = (const char *const[]){"3", "first"};
    mf_error error;
    assert_null(mf_remote_open("toy", &newer, test_catalogue(), &error));
    assert_non_null(strstr(error.message, "The toy worker speaks version 3"));
}

static void only_equal_installations_share_a_server(void **state) {
    (void)state;
    mf_remote_description program = toy(), argument = toy(), fewer = toy(), device = toy();
    program.server.program = "earlier-toy";
    argument.server.arguments = (const char *const[]){"2", "second"};
    fewer.server.argument_count = 1;
    device.device.type = MF_CUDA;
    mf_catalogue *catalogue = test_catalogue(), *other = mf_catalogue_new();
    mf_backend *backends[] = {open_toy(toy(), catalogue),    open_toy(program, catalogue),
                              open_toy(argument, catalogue), open_toy(fewer, catalogue),
                              open_toy(device, catalogue),   open_toy(toy(), other)};
    for (int i = 0; i < MF_COUNT(backends); i++) {
        for (int k = 0; k < i; k++)
            assert_string_not_equal(backends[i]->location, backends[k]->location);
    }
    mf_backend *again = open_toy(toy(), catalogue);
    assert_string_equal(again->location, backends[0]->location);
    for (int i = 0; i < MF_COUNT(backends); i++)
        backends[i]->close(backends[i]);

    const mf_case *c = test_case("x: f32[2]\ny = aten.neg.default(x)\n");
    mf_answer answer;
    mf_error error;
    assert_true(again->run(again, &c, 1, &(mf_run_options){0}, &answer, &error));
    assert_true(mf_answer_is_ok(&answer, c));
    again->close(again);
    mf_catalogue_free(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_op_list_describes_the_backend),
        cmocka_unit_test(a_crash_is_blamed_on_its_call),
        cmocka_unit_test(another_protocol_is_refused),
        cmocka_unit_test(only_equal_installations_share_a_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
