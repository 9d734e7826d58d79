"""Configuring on systems other than the one that runs the tests."""

import re
import subprocess

import pytest

# The functions that Jansson 2.12 exports and that we have a use for. Ubuntu 20.04 has that release.
JANSSON_2_12 = """
    array array_append_new array_clear array_extend array_get array_insert_new array_remove
    array_set_new array_size copy deep_copy delete dump_callback dumpb dumps equal false integer
    integer_set integer_value loadb loadfd loads null number_value object object_clear object_del
    object_get object_iter object_iter_key object_iter_next object_iter_value object_key_to_iter
    object_seed object_set_new object_set_new_nocheck object_size object_update
    object_update_existing object_update_missing pack real real_set real_value set_alloc_funcs
    sprintf string string_length string_nocheck string_value stringn stringn_nocheck true unpack
    unpack_ex
"""
WIDE_LAPACKE = """
    #include <stdint.h>
    int64_t LAPACKE_dgetrf(int order, int64_t m, int64_t n, double *a, int64_t lda, int64_t *p) {
        *p = 1;
        return 0;
    }
"""


@pytest.fixture
def configure(root, tmp_path):
    def run(*options):
        command = ["cmake", "-GNinja", "-S", root, "-B", tmp_path / "build"]
        done = subprocess.run(
            [*command, "-DMETAFUZZ_ENGINES=none", *options], capture_output=True, text=True
        )
        return done.returncode, " ".join(done.stderr.split())

    return run


def test_no_function_of_a_newer_jansson_is_used(binary):
    archives = [*binary.parent.glob("libmf_*.a"), binary]
    names = subprocess.check_output(["nm", "--undefined-only", *archives], text=True)
    used = set(re.findall(r"\b(?:json|jansson)_(\w+)", " ".join(re.findall(r" U (.*)", names))))
    assert "loadb" in used
    assert used - set(JANSSON_2_12.split()) == set()


def test_the_libraries_are_found_without_pkg_config(configure):
    assert configure("-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON") == (0, "")


def test_an_old_jansson_is_refused_with_the_names_of_packages(configure, tmp_path):
    (tmp_path / "jansson.h").write_text('#define JANSSON_VERSION  "2.11"\n')
    code, message = configure(f"-DJANSSON_INCLUDE_DIR={tmp_path}")
    assert code == 1 and "Jansson 2.11, which is too old" in message
    assert all(tool in message for tool in ("apt-get install", "dnf install", "conda install"))


def test_a_lapacke_with_64_bit_integers_is_refused(configure, tmp_path):
    (tmp_path / "wide.c").write_text(WIDE_LAPACKE)
    subprocess.run(
        ["cc", "-shared", "-fPIC", "wide.c", "-o", "libwide.so"], cwd=tmp_path, check=True
    )
    code, message = configure("-DOPENBLAS_HAS_LAPACKE=", f"-DLAPACKE_LIBRARY={tmp_path}/libwide.so")
    assert code == 1 and "64-bit integers" in message
