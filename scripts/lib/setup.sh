# shellcheck shell=bash
# Installing and building, for the scripts that source this file. It never writes to standard
# output, and says nothing when there is nothing to do.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
venv=$root/build/venv

# The conda-forge builds of the PyTorch releases that the tests use.
export NEWEST_TORCH='2.14.1=cpu_mkl*' OLDEST_TORCH='2.10.0=cpu_generic*'
# Where need_ggml puts ggml's headers and libraries.
ggml=$root/build/ggml

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Exits 3, as metafuzz does when it cannot do its job.
die() {
    say "$@"
    exit 3
}

has() {
    command -v "$1" >/dev/null
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    return 1
}

# Runs a command while no other script works on the same part of build/.
locked() {
    local name=$1
    shift
    mkdir -p "$root/build"
    { flock 9 && "$@" 9>&-; } 9>"$root/build/.$name.lock"
}

# Looks for what a Debian package provides, so that a copy from elsewhere counts too.
is_installed() {
    case $1 in
    afl++) has afl-fuzz && has afl-clang-fast ;;
    binutils) has nm ;;
    g++) has "${CXX:-g++}" ;;
    gcc) has "${CC:-cc}" ;;
    libc6-dev) echo '#include <stdio.h>' | "${CC:-cc}" -E - ;;
    libclang-rt-dev) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" ;;
    lib*-dev) pkg-config --exists "$(sed 's/^lib//; s/-dev$//' <<<"$1")" ;;
    lcov) has genhtml ;;
    llvm) has llvm-cov && has llvm-profdata ;;
    ninja-build) has ninja ;;
    python3-venv) [[ -x $venv/bin/pip ]] || python3 -c 'import ensurepip' ;;
    *) has "$1" ;;
    esac >/dev/null 2>&1
}

need_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local advice="apt-get install ${missing[*]}"
    has apt-get || die "install your system's equivalents of these Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        has sudo || die "packages are missing. As root, run: $advice"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that we need.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" -o DPkg::Lock::Timeout=300 install -y --no-install-recommends \
        "${missing[@]}" || die "could not install packages. As root, run: $advice"
}

# What every build needs, and the further packages given.
need_toolchain() {
    need_packages gcc libc6-dev cmake ninja-build pkg-config \
        libopenblas-dev liblapacke-dev libjansson-dev "$@"
}

install_python_tools() {
    local wanted=$root/scripts/lib/requirements.txt
    cmp -s "$wanted" "$venv/requirements.txt" && return
    need_packages python3-venv
    say "installing the Python tools into $venv"
    quietly python3 -m venv --clear "$venv" || die "could not create $venv"
    quietly "$venv/bin/pip" install -r "$wanted" || die "could not install the tools in $wanted"
    cp "$wanted" "$venv/requirements.txt"
}

need_python_tools() {
    locked venv install_python_tools
}

# Where install_torch puts the interpreter for a build such as $NEWEST_TORCH.
torch_python() {
    echo "$root/build/torch-${1%%=*}/bin/python"
}

torch_is_installed() {
    [[ -f $root/build/torch-${1%%=*}/complete ]]
}

# Looks without importing, which takes seconds.
has_torch() {
    "$1" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("torch"))' 2>/dev/null
}

# conda_create PREFIX ARGUMENT..., with the first of the three tools that is installed and succeeds.
conda_create() {
    local prefix=$1 tool
    shift
    for tool in micromamba mamba conda; do
        has $tool || continue
        rm -rf "$prefix"
        quietly $tool create -y -p "$prefix" -c conda-forge "$@" && return
    done
    return 1
}

install_torch_with_pip() {
    local prefix=$1 version=${2%%=*}
    need_packages python3-venv
    quietly python3 -m venv --clear "$prefix" || return
    "$prefix/bin/pip" install "torch==$version+cpu" numpy >/dev/null 2>&1 </dev/null && return
    say "pip's indexes have no CPU-only wheel; taking the default one, which can be several GB"
    quietly "$prefix/bin/pip" install "torch==$version" numpy
}

install_torch() {
    local version=${1%%=*}
    local prefix=$root/build/torch-$version
    torch_is_installed "$1" && return
    say "installing PyTorch $version into $prefix"
    conda_create "$prefix" "pytorch=$1" numpy pip || install_torch_with_pip "$prefix" "$1" ||
        die "could not install PyTorch $version. Install it, and set METAFUZZ_PYTHON to its python"
    touch "$prefix/complete"
}

need_torch() {
    locked torch install_torch "$1"
}

install_torch_extras() {
    local wanted=$root/scripts/lib/requirements-torch.txt prefix=$root/build/torch-${1%%=*}
    cmp -s "$wanted" "$prefix/requirements-torch.txt" && return
    say "installing cloudpickle, coverage.py, ONNX and its runtime into $prefix"
    quietly "$prefix/bin/python" -m pip install -r "$wanted" || die "could not install $wanted"
    cp "$wanted" "$prefix/requirements-torch.txt"
}

# Adds what the package and examples/onnx_export.py need to a build that install_torch made.
need_torch_extras() {
    locked torch install_torch_extras "$1"
}

# The CPU backend needs none of llama.cpp's own dependencies.
install_ggml() {
    [[ -f $ggml/complete ]] && return
    say "installing llama.cpp's ggml into $ggml"
    conda_create "$ggml" --no-deps 'llama.cpp=9222=cpu*' && touch "$ggml/complete"
}

# Fails, and does not exit, where there is no conda.
need_ggml() {
    locked ggml install_ggml
}

# Reads Ninja's output. Announces real work, keeps progress on one line, and passes the rest on.
show_progress() {
    local line announced=
    while IFS= read -r line; do
        case $line in
        \[*\]\ Building* | \[*\]\ Linking*)
            [[ $announced ]] || say "building $1"
            announced=yes
            if [[ -t 2 ]]; then printf '%s]\r' "${line%%]*}" >&2; fi
            ;;
        \[*/*\]* | 'ninja: no work to do.' | --\ *) ;;
        *) printf '%s\n' "$line" >&2 ;;
        esac
    done
    if [[ $announced && -t 2 ]]; then printf '\033[K' >&2; fi
}

# configure PRESET [CMAKE_OPTION...]
configure() {
    locked "$1" quietly cmake -S "$root" --preset "$@" || die "could not configure build/$1"
}

# build PRESET TARGET...
build() {
    local preset=$1
    shift
    locked "$preset" env NINJA_STATUS='[%f/%t] ' \
        cmake --build "$root/build/$preset" --target "$@" -- -k 0 </dev/null 2>&1 |
        show_progress "build/$preset" || die "could not build build/$preset"
}
