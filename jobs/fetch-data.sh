#!/usr/bin/env bash
# Downloads data sets of the LIBSVM collection (Fan, Chang and Lin) and checks their row counts.
set -euo pipefail

mirror=${LCSWEEP_MIRROR:-https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary}
folder=$(dirname "$0")/data

usage() {
    cat <<END
usage: $0 [--mirror ADDRESS] [--into FOLDER] [SET...]

Sets: splice, a1a, w1a and rcv1 (all four by default). Each gives a training file and a test file
that ends in .t; rcv1 gives rcv1_ccat and rcv1_ccat.t, which take 1.3 GB unpacked.

  --mirror ADDRESS  a URL or a folder that holds the collection's files
                    ($mirror)
  --into FOLDER     where they go ($folder)
END
}

fail() {
    echo "fetch-data: $2" >&2
    exit "$1"
}

count_rows() { awk 'NF { rows++ } END { print rows + 0 }' "$1"; }

download() {
    case $1 in
    file://*) cat -- "${1#file://}" ;;
    *://*)
        if command -v curl >/dev/null; then
            curl --fail --location --silent --show-error --connect-timeout 30 --retry 2 "$1"
        else
            wget --no-verbose --timeout=30 --tries=3 --output-document=- "$1"
        fi
        ;;
    *) cat -- "$1" ;;
    esac
}

unpack() { if [[ $1 == *.bz2 ]]; then bzip2 --decompress; else cat; fi; }

# fetch NAME ROWS [NAME_IN_THE_COLLECTION]: the file appears only once it is whole.
fetch() {
    local target=$folder/$1 address=${mirror%/}/${3:-$1} rows
    if [ -f "$target" ] && [ "$(count_rows "$target")" = "$2" ]; then
        echo "$target: already here, $2 rows" >&2
        return
    fi
    draft=$target.$$.part
    download "$address" | unpack "$address" >"$draft" ||
        fail 1 "cannot get $address; check the network, or give another --mirror"
    rows=$(count_rows "$draft")
    [ "$rows" = "$2" ] || fail 1 "$address has $rows rows instead of $2; try another --mirror"
    mv -- "$draft" "$target"
    echo "$target: $rows rows" >&2
}

fetch_set() {
    case $1 in
    splice) fetch splice 1000; fetch splice.t 2175 ;;
    a1a) fetch a1a 1605; fetch a1a.t 30956 ;;
    w1a) fetch w1a 2477; fetch w1a.t 47272 ;;
    rcv1 | rcv1_ccat)
        fetch rcv1_ccat 20242 rcv1_train.binary.bz2
        fetch rcv1_ccat.t 677399 rcv1_test.binary.bz2
        ;;
    esac
}

sets=()
while [ $# -gt 0 ]; do
    case $1 in
    --mirror=* | --into=*) set -- "${1%%=*}" "${1#*=}" "${@:2}"; continue ;;
    --mirror) mirror=${2:-}; [ -n "$mirror" ] || fail 2 "--mirror needs an address"; shift ;;
    --into) folder=${2:-}; [ -n "$folder" ] || fail 2 "--into needs a folder"; shift ;;
    -h | --help) usage; exit 0 ;;
    splice | a1a | w1a | rcv1 | rcv1_ccat) sets+=("$1") ;;
    *) fail 2 "unknown set or option '$1'; see $0 --help" ;;
    esac
    shift
done
[ ${#sets[@]} -gt 0 ] || sets=(splice a1a w1a rcv1)

draft=
trap 'rm -f -- "$draft"' EXIT
mkdir -p -- "$folder"
for name in "${sets[@]}"; do
    fetch_set "$name"
done
