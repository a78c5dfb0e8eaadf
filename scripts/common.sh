# shellcheck shell=bash
# What the set-up scripts and CI share. Source it from the top of the tree.

BUILD=${BUILD:-build}
JOBS=${JOBS:-$(nproc)}
# A conda prefix with a current lavapipe and SPIRV-Tools.
VULKAN_PREFIX=${VULKAN_PREFIX:-$PWD/.deps-cache/vulkan}

# Installs those of the named Debian packages that are missing.
install_packages() {
    local package missing=() as_root=()

    if ! command -v apt-get >/dev/null; then
        echo "This is not a Debian system. Assuming that it has the equivalents of: $*" >&2
        return
    fi
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# libvulkan-dev is only for the tests, but configure must see it.
install_build_packages() {
    install_packages autoconf automake bison flex gcc libc6-dev libtool libvulkan-dev make python3 spirv-headers
}

# Usage: configure_in FOLDER [ARGUMENT...]. Leaves a folder that is already configured as it is.
configure_in() {
    local top=$PWD folder=$1

    shift
    [ -f configure ] || ./autogen.sh >&2
    mkdir -p "$folder"
    [ -f "$folder/Makefile" ] || (cd "$folder" && "$top/configure" --quiet "$@" >&2)
}

# Configures $BUILD-sanitize with assertions, AddressSanitizer, UBSan and the counters that libFuzzer steers by.
configure_sanitized() {
    # Without the counter of stack depth, which moves with the stack's random address, a seeded round repeats.
    local counters='-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth'

    # If a loaded library's thread-local block lies 16 bytes into a page, LLVM 14 takes the bytes before it for a header
    # that glibc no longer has, and the search for leaks crashes. Leaks are still found with this option.
    export ASAN_OPTIONS=intercept_tls_get_addr=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}
    install_build_packages
    install_packages clang g++ libclang-rt-dev llvm
    configure_in "$BUILD-sanitize" --disable-shared CC=clang CPPFLAGS=-DVKD3D_ASSERTIONS \
        CFLAGS="-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all $counters"
}

# Points the tests at conda-forge's lavapipe, SPIRV-Tools and validation layer. Fails if there is no conda client.
use_current_vulkan() {
    local client drivers layer=$VULKAN_PREFIX/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json

    if [ ! -x "$VULKAN_PREFIX/bin/spirv-val" ] || [ ! -f "$layer" ]; then
        client=$(type -P micromamba mamba conda | head -n 1) || true
        [ -n "$client" ] || return 1
        "$client" create -y -p "$VULKAN_PREFIX" --override-channels -c conda-forge 'mesa-lavapipe>=26' spirv-tools \
            vulkan-validation-layers >&2 || return 1
        # The manifest names its library without a path, which would find the system's older one.
        sed -i "s|\"libVkLayer_|\"$VULKAN_PREFIX/lib/libVkLayer_|" "$layer"
    fi
    drivers=("$VULKAN_PREFIX"/share/vulkan/icd.d/*.json)
    export VK_ICD_FILENAMES=${drivers[0]} SPIRV_VAL=$VULKAN_PREFIX/bin/spirv-val VK_LAYER_PATH=${layer%/*}
}
