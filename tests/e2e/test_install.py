"""What `cmake --install` gives to other projects."""

import subprocess

from helpers import build_with_cmake

EMBEDDER = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.21)
        project(embedder C)
        find_package(metafuzz REQUIRED)
        add_executable(embedder main.c)
        target_link_libraries(embedder metafuzz::library)
    """,
    "main.c": """
        #include <metafuzz/run.h>
        int main(void) {
            char *argv[] = {"metafuzz", "fuzz", "--ops", "mm", "--cases", "123"};
            return metafuzz_main(6, argv);
        }
    """,
}


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_the_example_builds_against_the_package(root, prefix, tmp_path):
    build_with_cmake(root / "examples/plugin", tmp_path, prefix)
    assert "stride in demo.scale" in run("ctest", "--output-on-failure", cwd=tmp_path).stdout
    build_with_cmake(root / "examples/plugin", tmp_path, prefix, "-DFIXED=ON")
    assert "100% tests passed" in run("ctest", "--output-on-failure", cwd=tmp_path).stdout


def test_a_program_runs_a_campaign_through_the_library(prefix, tmp_path):
    for name, text in EMBEDDER.items():
        (tmp_path / name).write_text(text)
    build_with_cmake(tmp_path, tmp_path / "build", prefix)
    result = run(tmp_path / "build/embedder", cwd=tmp_path)
    assert result.returncode == 0
    assert "123 cases" in result.stdout


def test_the_engines_are_found(metafuzz, prefix, engine):
    flags = ["--json", "--engine", engine, "--ops", "mm", "--cases", 50]
    assert metafuzz.sibling(prefix / "bin/metafuzz")("fuzz", *flags).json()["cases"] == 50


def test_the_manual_page_and_the_completions_are_installed(metafuzz, prefix):
    for path, arguments in {
        "man/man1/metafuzz.1": ["manual"],
        "bash-completion/completions/metafuzz": ["completion", "bash"],
        "fish/vendor_completions.d/metafuzz.fish": ["completion", "fish"],
    }.items():
        assert (prefix / "share" / path).read_text() == metafuzz(*arguments).stdout
