// libmetafuzz: the commands of the `metafuzz` program, for a test program to call.
#ifndef METAFUZZ_RUN_H
#define METAFUZZ_RUN_H

#ifdef __cplusplus
extern "C" {
#endif

// Takes the program's arguments, `argv[0]` included, and returns its exit code. It forks, writes to
// standard output and error, and while it fuzzes handles SIGINT, SIGTERM, SIGHUP and SIGPIPE. It
// puts the earlier handlers back before it returns.
__attribute__((visibility("default"))) int metafuzz_main(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
