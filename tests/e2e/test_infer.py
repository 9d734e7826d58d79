"""libmetafuzz-infer beside `eval`, in threads, and as other projects build against it."""

import json
import lzma
import os
import re
import subprocess
import sys

import pytest
from helpers import build_with_cmake

CPP = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.21)
        project(user CXX)
        find_package(metafuzz REQUIRED)
        add_executable(user main.cpp)
        target_link_libraries(user metafuzz::infer-static)
    """,
    "main.cpp": """
        #include <iostream>
        #include <metafuzz/infer.h>
        int main() {
            metafuzz_infer *infer = metafuzz_infer_new();
            int64_t sizes[] = {metafuzz_infer_backed(infer, "n", 3, 2, 9), 4};
            metafuzz_value result, x = metafuzz_tensor_value(
                metafuzz_infer_tensor(infer, METAFUZZ_F32, 2, sizes, nullptr, nullptr));
            metafuzz_infer_call(infer, metafuzz_infer_find(infer, "aten::t"), &x, 1, &result);
            std::cout << metafuzz_infer_formula(infer, result.tensor->sizes[1]);
            metafuzz_infer_free(infer);
        }
    """,
}
# The first convolution's and the first pooling's buffers are the largest two that are live at once.
PLANNED = f"{8 * 4 * 16 * (32 * 32 + 16 * 16)}"


def output_of(*command, **variables):
    return subprocess.check_output(command, text=True, env=os.environ | variables)


@pytest.fixture(scope="module")
def recorded(root):
    files = sorted((root / "corpus/answers").glob("*.jsonl.xz"))
    return [json.loads(line)[0] for file in files for line in lzma.open(file)]


def write_cases(path, cases):
    path.write_text("".join(f"case {number}\n{case}\n" for number, case in enumerate(cases)))
    return path


def comparable(answer):
    """Drops the empty members, and the values that are not integers."""
    for output in answer.get("outputs", []):
        if output and output.get("scalar") not in ("int", "bool"):
            output.pop("values", None)
    kept = ("status", "outputs", "symbols", "guards", "bounds", "assertions")
    return {key: answer[key] for key in kept if answer.get(key)}


def test_every_recorded_call_gets_the_answer_of_eval(metafuzz, tmp_path, recorded):
    file = write_cases(tmp_path / "all.case", recorded)
    expected = metafuzz("eval", "--json", "--values", file).json_lines()
    actual = metafuzz.sibling("tests/infer/infer-replay")(file, 1).json_lines()
    assert len(recorded) > 50000
    for case, own, wanted in zip(recorded, actual, expected, strict=True):
        assert comparable(own) == comparable(wanted), case
        if wanted["status"] == "error":
            assert own["message"].endswith(wanted["message"]), case


def test_it_builds_alone_and_four_threads_do_not_race(root, binary, tmp_path, recorded):
    flags = ["-O0", "-fsanitize=thread"]
    options = ["-DCMAKE_C_COMPILER=clang", f"-DCMAKE_C_FLAGS_RELEASE={' '.join(flags)}"]
    build_with_cmake(root, tmp_path, "", "-DMETAFUZZ_PROGRAM=OFF", *options)
    assert "JANSSON" not in (tmp_path / "CMakeCache.txt").read_text()
    sources = [root / "tests/infer/replay.c", root / "tests/infer/through_infer.c"]
    libraries = [binary.parent / "libmf_core.a", tmp_path / "libmetafuzz-infer.so", "-ljansson"]
    link = [*libraries, "-lm", f"-Wl,-rpath,{tmp_path}", "-o", tmp_path / "replay"]
    subprocess.run(["clang", *flags, f"-I{root}", *sources, *link], check=True)
    file = write_cases(tmp_path / "some.case", recorded[::20])
    # Older runtimes of ThreadSanitizer cannot start where addresses are very random.
    answers = output_of("setarch", "-R", tmp_path / "replay", file, "4")
    assert len(answers.splitlines()) == len(recorded[::20])


@pytest.mark.parametrize("library", ["libmetafuzz-infer.so", "libmetafuzz-infer.a"])
def test_it_cannot_exit_fork_or_print(binary, library):
    names = output_of("nm", "--undefined-only", "--format=just-symbols", binary.parent / library)
    used = {name.partition("@")[0] for name in names.split()}
    assert "realloc" in used
    forbidden = (
        r"_?[Ee]xit|abort|__assert.*|v?fork|system|std(out|err)|(__)?f?printf.*|f?puts|write"
    )
    assert {name for name in used if re.fullmatch(forbidden, name)} == set()


def test_it_needs_only_libc_and_exports_only_its_header(root, binary):
    library = binary.parent / "libmetafuzz-infer.so"
    needed = re.findall(r"NEEDED.*\[(?!ld-linux)(\w+)", output_of("readelf", "-d", library))
    assert sorted(needed) == ["libc", "libm"]
    exported = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library)
    declared = re.findall(r"(metafuzz_\w+)\(", (root / "include/metafuzz/infer.h").read_text())
    assert sorted(exported.split()) == sorted(declared)


def test_c_and_cpp_programs_build_through_cmake(root, prefix, tmp_path):
    build_with_cmake(root / "examples/infer", tmp_path / "c", prefix)
    plan = output_of(tmp_path / "c/plan", "8", "100", "1")
    assert re.findall(r"traced with batch = (\d+)", plan) == ["8", "1"]
    assert "65536*batch bytes" in plan and f" {PLANNED} bytes" in plan
    for name, text in CPP.items():
        (tmp_path / name).write_text(text)
    build_with_cmake(tmp_path, tmp_path / "cpp", prefix)
    assert output_of(tmp_path / "cpp/user") == "n"


@pytest.mark.parametrize("linking", [[], ["--static"]])
def test_c_and_cpp_programs_build_through_pkg_config(root, prefix, tmp_path, linking):
    [folder] = prefix.glob("lib*/pkgconfig")
    query = ["pkg-config", "--cflags", "--libs", *linking, "metafuzz-infer"]
    flags = [*linking, *output_of(*query, PKG_CONFIG_PATH=str(folder)).split()]
    flags += ["-Wall", "-Wextra", "-pedantic", "-Werror", "-o", tmp_path / "user"]
    (tmp_path / "main.cpp").write_text(CPP["main.cpp"])
    for compiler, source, shown in [
        (["cc", "-std=c99"], root / "examples/infer/plan.c", PLANNED),
        (["c++", "-std=c++11"], tmp_path / "main.cpp", "n"),
    ]:
        subprocess.run([*compiler, source, *flags], check=True)
        assert shown in output_of(tmp_path / "user", "8", LD_LIBRARY_PATH=str(folder.parent))


def test_the_client_in_the_docs_prints_what_it_says(root, binary):
    (program,) = re.findall(
        r"```python\n(.*?)```", (root / "docs/reference/infer.md").read_text(), re.S
    )
    assert output_of(sys.executable, "-c", program, PATH=str(binary.parent)) == "[1, 3]\n"
